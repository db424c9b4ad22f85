# For `weft optimise`. The prices are examples: a port costs 100, and 1 more for each Gb/s, and a switch 5,000.
weft: 1
title: The cheapest fabric of 1,000 hosts with a p99 under 3 µs
system: network
parameters:
  link.latency: 50 ns
  message_size: 8 KiB
  rate: 1 M/s
cases:
  tree of 16 ports: {topology: {kind: fat-tree, ports: 16, levels: 3}}
  tree of 18 ports, 13 pods: {topology: {kind: fat-tree, ports: 18, levels: 3, pods: 13}}
  tree of 20 ports, 10 pods: {topology: {kind: fat-tree, ports: 20, levels: 3, pods: 10}}
  tree of 16 ports, taper 3: {topology: {kind: fat-tree, ports: 16, levels: 3, taper: 3, pods: 11}}
  tree of 18 ports, taper 2: {topology: {kind: fat-tree, ports: 18, levels: 3, taper: 2, pods: 10}}
  tree of 46 ports, 2 levels: {topology: {kind: fat-tree, ports: 46, levels: 2, pods: 44}}
  tree of 42 ports, taper 2: {topology: {kind: fat-tree, ports: 42, levels: 2, taper: 2, pods: 36}}
  tree of 40 ports, taper 3: {topology: {kind: fat-tree, ports: 40, levels: 2, taper: 3, pods: 34}}
  dragonfly 4x8x33:
    topology: {kind: dragonfly, hosts_per_switch: 4, switches_per_group: 8, groups: 33, global_links: 4}
  dragonfly 3x10x34:
    topology: {kind: dragonfly, hosts_per_switch: 3, switches_per_group: 10, groups: 34, global_links: 4}
  dragonfly 5x10x20:
    topology: {kind: dragonfly, hosts_per_switch: 5, switches_per_group: 10, groups: 20, global_links: 5}
  dragonfly 6x8x21:
    topology: {kind: dragonfly, hosts_per_switch: 6, switches_per_group: 8, groups: 21, global_links: 4}
  dragonfly 8x8x16:
    topology: {kind: dragonfly, hosts_per_switch: 8, switches_per_group: 8, groups: 16, global_links: 6}
  dragonfly 4x16x16:
    topology: {kind: dragonfly, hosts_per_switch: 4, switches_per_group: 16, groups: 16, global_links: 3}
sweep:
  host_link.bandwidth: [100 Gb/s, 200 Gb/s, 400 Gb/s, 800 Gb/s]
  link.bandwidth: [100 Gb/s, 200 Gb/s, 400 Gb/s, 800 Gb/s]
optimise:
  minimise: >
    5000 * switches
    + 2 * hosts * (100 + host_link.bandwidth / 1 Gb/s)
    + 2 * (cables - hosts) * (100 + link.bandwidth / 1 Gb/s)
  subject_to: [hosts >= 1000, latency_p99 <= 3 us]
