weft: 1
title: 128 nodes of two cores in four clusters, equal and unequal
system: multicore-clusters
parameters:
  cores: 2
cases:
  equal: {sizes: [32, 32, 32, 32]}
  one large: {sizes: [80, 16, 16, 16]}
  two large: {sizes: [56, 56, 8, 8]}
sweep:
  rate: {from: 100 /s, to: 700 /s, points: 4}
run:
  precision: 2%
