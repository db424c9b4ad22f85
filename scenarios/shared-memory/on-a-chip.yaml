weft: 1
title: Three protocols on a mesh of routers
system: shared-memory
parameters:
  fabric:
    topology: {kind: mesh, size: 4x4}
    link: {bandwidth: 8 GB/s, latency: 2 ns}
    switching: router
    flit_size: 16 B
    virtual_channels: 2
  cache_size: 8 KiB
  line_size: 64 B
  control_size: 16 B
  shared_size: 256 KiB
  hit_ratio: 0.8
  cache_time: 1 ns
  memory_time: 40 ns
  instruction_time: 0.5 ns
sweep:
  protocol: [msi, mesi, moesi]
  share: {from: 0.01, to: 1, points: 5, scale: log}
run:
  precision: 1%
