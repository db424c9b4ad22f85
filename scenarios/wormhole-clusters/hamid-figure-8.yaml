# The cases of Hamid et al., figure 8, to lay beside multicore-clusters/figure-8.yaml.
weft: 1
title: Wormhole, 32 clusters, 32 flits
system: wormhole-clusters
parameters:
  clusters: 32
  message_flits: 32
  inner: {bandwidth: 1000 MB/s, network_latency: 10 ns, switch_latency: 10 ns}
cases:
  flits of 256 B: {flit_size: 256 B}
  flits of 512 B: {flit_size: 512 B}
sweep:
  rate: [50 /s, 150 /s, 250 /s, 400 /s, 600 /s, 800 /s, 1200 /s, 1600 /s]
explain:
  flits of 256 B: Messages of 8 KiB
  flits of 512 B: Messages of 16 KiB
run:
  precision: 2%
