weft: 1
title: Reads on a chip, with more and more requests open
system: network
parameters:
  topology: {kind: mesh, size: 8x8}
  link: {bandwidth: 16 GB/s, latency: 1 ns}
  switching: router
  flit_size: 16 B
  buffer_flits: 8
  workload: request-reply
  request_size: 16 B
  reply_size: 80 B
  service_time: 20 ns
sweep:
  virtual_channels: [1, 4]
  outstanding: [1, 2, 3, 4, 6, 8]
run:
  precision: 2%
