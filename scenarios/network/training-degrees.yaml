# For `weft optimise`: the quickest way to split a 39B model over 64 GPUs of 80 GB.
weft: 1
title: The best degrees of parallelism under a limit on memory
system: network
parameters:
  servers: 8
  server.gpus: 8
  topology.kind: rails
  workload: training
  transformer: {layers: 48, hidden: 8192, heads: 64}
  training.batch: 128
sweep:
  training.recompute: [full, selective]
  training.tensor: [1, 2, 4, 8]
  training.pipeline: [1, 2, 4, 8, 16]
optimise:
  minimise: completion_time
  subject_to: memory_per_gpu <= 80 GB
