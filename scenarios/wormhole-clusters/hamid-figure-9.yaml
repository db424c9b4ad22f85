# The cases of Hamid et al., figure 9, to lay beside multicore-clusters/figure-9.yaml.
weft: 1
title: Wormhole, 8 clusters, 64 flits
system: wormhole-clusters
parameters:
  clusters: 8
  message_flits: 64
  inner: {bandwidth: 1000 MB/s, network_latency: 10 ns, switch_latency: 10 ns}
cases:
  flits of 256 B: {flit_size: 256 B}
  flits of 512 B: {flit_size: 512 B}
sweep:
  rate: [25 /s, 100 /s, 200 /s, 275 /s, 400 /s, 550 /s, 750 /s, 950 /s]
explain:
  flits of 256 B: Messages of 16 KiB
  flits of 512 B: Messages of 32 KiB
run:
  precision: 2%
