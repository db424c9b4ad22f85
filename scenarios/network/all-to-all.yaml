weft: 1
title: All-to-all on a tapered tree of 96 hosts, with hashed paths and with spraying
system: network
parameters:
  topology: {kind: fat-tree, ports: 18, levels: 2, taper: 2, pods: 8}
  link: {bandwidth: 400 Gb/s, latency: 500 ns}
  switching: flow
  workload: collective
  collective: {kind: all-to-all, algorithm: pairwise}
sweep:
  routing: [ecmp, spray]
  collective.size: {from: 100 kB, to: 1 GB, points: 5, scale: log}
