weft: 1
title: A fat tree that tapers 4 to 1
system: network
platform: tapered-tree.xml
sweep:
  switching: [store-and-forward, wormhole]
  rate: {from: 4 k/s, to: 36 k/s, points: 5}
