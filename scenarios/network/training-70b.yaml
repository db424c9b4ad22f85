# One step of a model shaped like Llama 3 70B, on 128 servers of eight H100s.
# Tensor parallelism stays inside a server. The replicas and the stages meet over the fabric.
weft: 1
title: A training step of a 70B model on 1,024 GPUs
system: network
parameters:
  servers: 128
  server: {gpus: 8, reduces: true}
  link: {bandwidth: 400 Gb/s, latency: 500 ns}
  routing: spray
  workload: training
  transformer: {layers: 80, hidden: 8192, heads: 64, kv_heads: 8, feed_forward: 28672, gated: true, sequence: 8192, vocabulary: 128256}
  training: {tensor: 8, pipeline: 4, batch: 512, recompute: selective, sequence_parallel: true, flash_attention: true, shard: optimiser}
cases:
  rails: {topology: {kind: rails, ports: 64}}
  plain tree: {topology: {kind: fat-tree, ports: 64, levels: 2, pods: 32}}
  tapered tree: {topology: {kind: fat-tree, ports: 64, levels: 2, taper: 7, pods: 19}}
explain:
  rails: NIC i of 32 servers shares a leaf
  plain tree: four whole servers share a leaf, with as many links up as down
  tapered tree: seven servers share a leaf, with a seventh as many links up
