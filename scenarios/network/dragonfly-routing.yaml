weft: 1
title: Minimal, Valiant and UGAL routing on a dragonfly of 72 hosts
system: network
parameters:
  topology: {kind: dragonfly, hosts_per_switch: 2, switches_per_group: 4, global_links: 2}
  link: {bandwidth: 16 GB/s, latency: 2 ns}
  global_link.latency: 10 ns
  switching: router
  flit_size: 16 B
  message_size: 64 B
  virtual_channels: 6
  buffer_flits: 16
sweep:
  traffic.pattern: [uniform, next-group]
  routing: [minimal, valiant, ugal]
  load: [0.02, 0.06, 0.11, 0.2, 0.28, 0.36, 0.5, 0.64]
run:
  precision: 3%
  max_samples: 3e5
