# One of a leaf's four links up fails twice, and comes back at half its speed before it recovers.
# Until the routes follow, every sprayed message that would cross it stands still.
weft: 1
title: An all-to-all over a link that flaps
system: network
parameters:
  topology: {kind: fat-tree, ports: 8, levels: 2}
  link: {bandwidth: 400 Gb/s, latency: 500 ns}
  routing: spray
  workload: collective
  collective: {kind: all-to-all, algorithm: all-at-once, size: 1 GB}
  events: flapping-link.csv
sweep:
  reroute_time: [0, 0.5 ms, 1 ms, 2 ms, 4 ms]
