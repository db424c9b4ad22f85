# For `weft optimise`. A bandwidth between clusters is priced at three times one inside them.
weft: 1
title: The least bandwidth for a mean latency under 25 µs
system: wormhole-clusters
parameters:
  clusters: 8
sweep:
  inner.bandwidth: {from: 100 MB/s, to: 1000 MB/s, points: 10}
  outer.bandwidth: {from: 100 MB/s, to: 2000 MB/s, points: 20}
optimise:
  minimise: (inner.bandwidth + 3 * outer.bandwidth) / 1 MB/s
  subject_to: [latency <= 25 us]
