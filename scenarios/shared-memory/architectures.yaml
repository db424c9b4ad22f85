# The three architectures under the real protocol's sharing, and under the sharing that the thesis assumes.
weft: 1
title: Three architectures, with real and with assumed sharing
system: shared-memory
parameters:
  share: 1e-2
sweep:
  workload: [addresses, drawn]
  architecture: [ring-uma, ring-numa, mesh-numa]
explain:
  addresses: The real protocol. A line stays dirty once it is written, so most writes cost only the cache lookup
  drawn: What the thesis assumes. Most writes find a clean line, and must invalidate its copies
  ring-uma: Snooping on a ring, with a full copy of the memory on each node
  ring-numa: Snooping on a ring, with each line at its home node
  mesh-numa: A directory at each line's home node, over a mesh
