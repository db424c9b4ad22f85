# A ring's neighbours lie far apart here. Under ecmp each connection keeps one path, and those that collide stay slow.
weft: 1
title: All-reduce over Ultra Ethernet, with one path for each connection and with all
system: network
parameters:
  topology: {kind: fat-tree, ports: 8}
  link: {bandwidth: 400 Gb/s, latency: 500 ns}
  switching: ethernet
  transport: nscc
  workload: collective
  collective: {kind: all-reduce, algorithm: ring}
  placement: random
sweep:
  routing: [ecmp, spray]
  collective.size: [250 kB, 1 MB, 4 MB, 16 MB]
run: {precision: 5%}
