# A training step and an all-to-all on a tree whose leaves have a quarter as many links up as down.
# Packed, each job keeps to its own leaves. Spread, they share every link up.
weft: 1
title: Two jobs that disturb each other
system: network
parameters:
  servers: 16
  server: {gpus: 4, nics: 2}
  topology: {kind: fat-tree, ports: 10, levels: 2, taper: 4, pods: 4}
  link: {bandwidth: 200 Gb/s, latency: 500 ns}
  routing: spray
jobs:
  training:
    workload: training
    training: {data: 32, batch: 32, shard: all}
  shuffle:
    workload: collective
    collective: {kind: all-to-all, algorithm: nccl, size: 8 GB, ranks: 32}
cases:
  packed: {}
  spread: {jobs.training.placement: spread}
explain:
  packed: each job has two leaves of its own
  spread: each job has half of every server
