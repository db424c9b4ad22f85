# A trace and a network of your own. Both files here are made up.
weft: 1
title: A producer and three consumers on a campus
system: shared-memory
parameters:
  topology: campus.graphml
  workload: trace
  trace: producer-consumer.trace
  share: 1e-2
sweep:
  architecture: [ring-uma, ring-numa, mesh-numa]
run:
  precision: 2%
