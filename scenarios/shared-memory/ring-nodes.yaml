# Taniguchi's scenario 1, from figures 17 to 43.
weft: 1
title: Shared memory on a ring, by number of nodes
system: shared-memory
parameters:
  layout: ring
  share: 1e-2
sweep:
  architecture: [ring-uma, ring-numa, mesh-numa]
  nodes: [4, 8, 16, 32, 64]
run:
  precision: 2%
