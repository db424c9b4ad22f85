# Javadi et al., figures 3 and 4: Net.1 everywhere. The paper does not say which fabric has which flits.
weft: 1
title: 512 and 1,024 nodes on one kind of network
system: wormhole-clusters
parameters:
  heterogeneity: 0.2
cases:
  512 nodes, 32 flits: {clusters: 16, ports: 4, levels: 4, message_flits: 32}
  1024 nodes, 64 flits: {clusters: 32, ports: 8, levels: 2, message_flits: 64}
sweep:
  flit_size: [256 B, 512 B]
  rate: {from: 25 /s, to: 800 /s, points: 11, scale: log}
explain:
  "512 nodes, 32 flits": 16 clusters of switches with 4 ports, and messages of 32 flits
  "1024 nodes, 64 flits": 32 clusters of switches with 8 ports, and messages of 64 flits
run:
  precision: 2%
  max_samples: 2e6
