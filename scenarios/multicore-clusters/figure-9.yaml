# Hamid et al., figure 9. wormhole-clusters/hamid-figure-9.yaml has the same cases under wormhole switching.
weft: 1
title: Store-and-forward, 8 clusters, 64 flits
system: multicore-clusters
parameters:
  clusters: 8
cases:
  flits of 256 B: {message_size: 16384 B}
  flits of 512 B: {message_size: 32768 B}
sweep:
  rate: [25 /s, 100 /s, 200 /s, 275 /s, 400 /s, 550 /s, 750 /s, 950 /s]
explain:
  flits of 256 B: Messages of 16 KiB
  flits of 512 B: Messages of 32 KiB
run:
  precision: 2%
