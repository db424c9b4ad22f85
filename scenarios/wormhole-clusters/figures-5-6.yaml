# Javadi et al., figures 5 and 6: the slower Net.2 outside the clusters.
weft: 1
title: 512 and 1,024 nodes with a slower network outside
system: wormhole-clusters
parameters:
  heterogeneity: 0.2
  outer: {bandwidth: 300 MB/s, network_latency: 50 ns, switch_latency: 20 ns}
cases:
  512 nodes, 32 flits: {clusters: 16, ports: 4, levels: 4, message_flits: 32}
  1024 nodes, 64 flits: {clusters: 32, ports: 8, levels: 2, message_flits: 64}
sweep:
  flit_size: [256 B, 512 B]
  rate: {from: 15 /s, to: 480 /s, points: 11, scale: log}
explain:
  "512 nodes, 32 flits": 16 clusters of switches with 4 ports, and messages of 32 flits
  "1024 nodes, 64 flits": 32 clusters of switches with 8 ports, and messages of 64 flits
run:
  precision: 2%
  max_samples: 2e6
