# The curve that nccl-tests prints, for a cluster with nominal links. `weft calibrate` fits it to a real one.
weft: 1
title: All-reduce by NCCL on 16 servers of 8 GPUs
system: network
parameters:
  servers: 16
  server: {gpus: 8, bandwidth: 450 GB/s}
  topology: {kind: rails, ports: 64}
  link: {bandwidth: 400 Gb/s, latency: 500 ns}
  workload: collective
  collective: {kind: all-reduce, algorithm: nccl}
sweep:
  collective.size: {from: 16 B, to: 16 GiB, points: 31, scale: log}
plots:
  metrics: [bus_bandwidth, completion_time]
