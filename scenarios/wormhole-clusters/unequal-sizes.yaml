weft: 1
title: 128 nodes in four clusters, equal and unequal
system: wormhole-clusters
cases:
  equal: {sizes: [32, 32, 32, 32]}
  one large: {sizes: [80, 16, 16, 16]}
  two large: {sizes: [56, 56, 8, 8]}
sweep:
  rate: {from: 100 /s, to: 900 /s, points: 5}
run:
  precision: 2%
