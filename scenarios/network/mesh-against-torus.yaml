weft: 1
title: An 8 by 8 mesh against a torus, by virtual channels and pattern
system: network
parameters:
  topology.size: 8x8
  switching: router
  link.bandwidth: 16 GB/s       # With flits of 16 B, a cycle is 1 ns
  flit_size: 16 B
  message_size: 64 B
  buffer_flits: 4
sweep:
  traffic.pattern: [uniform, tornado]
  topology.kind: [mesh, torus]
  virtual_channels: [2, 8]
  load: [0.02, 0.06, 0.1, 0.14, 0.2, 0.28, 0.36, 0.46, 0.56]
explain:
  uniform: Each packet goes to a host drawn at random
  tornado: Each host sends almost halfway round, in both dimensions
run:
  precision: 3%
  max_samples: 3e5
