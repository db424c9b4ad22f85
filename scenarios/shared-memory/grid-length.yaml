# Taniguchi's scenario 2, from figures 17 to 43.
weft: 1
title: Shared memory on a grid, by length of fibre
system: shared-memory
parameters:
  layout: grid
  share: 1e-2
sweep:
  architecture: [ring-uma, ring-numa, mesh-numa]
  length: {from: 10 m, to: 100 km, points: 5, scale: log}
run:
  precision: 2%
