# For 16,000 hosts, take `ports: 40` for the full tree, `ports: 32` with all its pods for the tapered one, and a
# dragonfly of 8 hosts per switch, 16 switches per group and 8 global links.
# For a mix of sizes, put `message_sizes: FILE` in place of `message_size`.
weft: 1
title: A full fat tree, a tapered one and a dragonfly of about 1,000 hosts
system: network
parameters:
  switching: cut-through
  link: {bandwidth: 400 Gb/s, latency: 50 ns}
  message_size: 8 KiB
  buffer_size: 64 KiB
cases:
  full tree:
    topology: {kind: fat-tree, ports: 16, levels: 3}
    routing: spray
  tapered tree:
    topology: {kind: fat-tree, ports: 16, levels: 3, taper: 3, pods: 11}
    routing: spray
  dragonfly:
    topology: {kind: dragonfly, hosts_per_switch: 4, switches_per_group: 8, global_links: 4}
    global_link.latency: 500 ns
    routing: ugal
sweep:
  failures.links: [0, 1%]
  load: [0.05, 0.15, 0.25, 0.5, 0.7]
explain:
  full tree: 1,024 hosts, with as much bandwidth up from each switch as down
  tapered tree: The leaves have a third as many links up as down
  dragonfly: 1,056 hosts in 33 groups, with one link between any two groups
run:
  precision: 2%
  max_samples: 4e5
