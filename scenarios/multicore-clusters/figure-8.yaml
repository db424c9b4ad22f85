# Hamid et al., figure 8. wormhole-clusters/hamid-figure-8.yaml has the same cases under wormhole switching.
weft: 1
title: Store-and-forward, 32 clusters, 32 flits
system: multicore-clusters
parameters:
  clusters: 32
cases:
  flits of 256 B: {message_size: 8192 B}
  flits of 512 B: {message_size: 16384 B}
sweep:
  rate: [50 /s, 150 /s, 250 /s, 400 /s, 600 /s, 800 /s, 1200 /s, 1600 /s]
explain:
  flits of 256 B: Messages of 8 KiB
  flits of 512 B: Messages of 16 KiB
run:
  precision: 2%
