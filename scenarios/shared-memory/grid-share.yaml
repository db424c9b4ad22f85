# Taniguchi's scenario 2, from figures 17 to 43.
weft: 1
title: Shared memory on a grid, by share of shared accesses
system: shared-memory
parameters:
  layout: grid
sweep:
  architecture: [ring-uma, ring-numa, mesh-numa]
  share: {from: 1e-6, to: 1e-1, points: 6, scale: log}
run:
  precision: 2%
