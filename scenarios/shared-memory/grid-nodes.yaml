# Taniguchi's scenario 2, from figures 17 to 43.
weft: 1
title: Shared memory on a grid, by number of nodes
system: shared-memory
parameters:
  layout: grid
  share: 1e-2
sweep:
  architecture: [ring-uma, ring-numa, mesh-numa]
  nodes: [4, 8, 16, 32, 64]
run:
  precision: 2%
