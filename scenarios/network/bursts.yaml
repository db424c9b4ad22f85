# Every point has the same mean load. A duty of 100% is Poisson traffic.
weft: 1
title: Bursty senders in a fat tree
system: network
platform: tapered-tree.xml
parameters:
  traffic.arrivals: bursty
  rate: 20 k/s
sweep:
  traffic.burst: [4, 32]
  traffic.duty: [10%, 20%, 35%, 50%, 75%, 100%]
run:
  precision: 2%
