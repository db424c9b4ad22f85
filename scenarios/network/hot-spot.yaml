# `published` takes the traffic as uniform, so its error is what that assumption costs.
weft: 1
title: One hot node in a fat tree
system: network
platform: tapered-tree.xml
parameters:
  traffic: {pattern: hotspot, hotspot: 0}
  rate: 10 k/s
sweep:
  traffic.share: [0, 4%, 8%, 12%, 16%, 20%, 28%]
