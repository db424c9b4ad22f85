# For `weft optimise`.
weft: 1
title: The most bytes per node with a p99 under 100 µs
system: multicore-clusters
sweep:
  message_size: {from: 1 KiB, to: 10 KiB, step: 1 KiB}
  rate: {from: 75 /s, to: 1500 /s, step: 75 /s}
optimise:
  maximise: message_size * rate
  subject_to: [latency_p99 <= 100 us]
