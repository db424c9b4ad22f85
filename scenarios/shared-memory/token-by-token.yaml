weft: 1
title: Three protocols on a ring whose token is passed from actor to actor
system: shared-memory
parameters:
  architecture: ring-numa
  nodes: 8
  cache_size: 64 kB
  shared_size: 1 MB
  detail: message
sweep:
  protocol: [msi, mesi, moesi]
  share: [1e-3, 1e-2, 1e-1]
run:
  precision: 3%
