# The three architectures under the real protocol's sharing, and under the sharing that the thesis assumes.
weft: 1
title: Three architectures, with real and with assumed sharing
system: shared-memory
parameters:
  share: 1e-2
sweep:
  workload: [addresses, drawn]
  architecture: [ring-uma, ring-numa, mesh-numa]
