# The thesis's open question. The published model takes wavelengths as unlimited.
weft: 1
title: How many wavelengths do 32 nodes need at 1 Gbps?
system: shared-memory
parameters:
  nodes: 32
  share: 1e-2
  bandwidth: 1 Gbps
sweep:
  architecture: [ring-uma, ring-numa, mesh-numa]
  wavelengths: [1, 2, 3, 4, 8]
run:
  precision: 2%
