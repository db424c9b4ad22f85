# Halving-doubling takes 14 steps and the ring 254, but in 6 of them all hosts send through the tapered top.
# The α-β formulas know only the steps, and so never prefer the ring.
weft: 1
title: All-reduce on a tapered tree of 128 hosts, by a ring and by halving-doubling
system: network
parameters:
  topology: {kind: fat-tree, ports: 20, levels: 2, taper: 4, pods: 8}
  link: {bandwidth: 400 Gb/s, latency: 500 ns}
  switching: flow
  routing: spray
  workload: collective
  collective.kind: all-reduce
sweep:
  collective.algorithm: [ring, halving-doubling]
  collective.size: {from: 10 kB, to: 10 GB, points: 13, scale: log}
explain:
  ring: 254 steps, each to the next host
  halving-doubling: 14 steps, of which 6 cross the tapered top from all hosts at once
