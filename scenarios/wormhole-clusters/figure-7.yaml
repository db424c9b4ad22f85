# Javadi et al., figure 7: unequal clusters. details.csv has each model's saturation load.
weft: 1
title: Heterogeneity, with and without 20% more bandwidth
system: wormhole-clusters
parameters:
  rate: 75 /s
  outer: {bandwidth: 300 MB/s, network_latency: 50 ns, switch_latency: 20 ns}
cases:
  as built: {}
  20% more bandwidth: {inner.bandwidth: 600 MB/s, outer.bandwidth: 360 MB/s}
sweep:
  message_flits: [64, 128]
  heterogeneity: {from: 0, to: 0.8, points: 5}
explain:
  as built: 500 MB/s inside the clusters, and 300 MB/s between them
  20% more bandwidth: 600 MB/s inside, and 360 MB/s between
run:
  precision: 2%
