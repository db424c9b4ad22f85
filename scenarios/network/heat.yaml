# heat.trace is a recording of heat.c. SimGrid makes one with:
#
#   smpicc -O2 heat.c -o heat
#   smpirun -np 8 -platform tapered-tree.xml -trace-ti --cfg=smpi/host-speed:10Gf --cfg=tracing/filename:index ./heat
#   cat index_files/* > heat.trace
#
# `file: index` reads the same as it stands.
weft: 1
title: A heat equation on 8 ranks, by the speed of the links
system: network
parameters:
  topology: {kind: fat-tree, ports: 4, levels: 3}
  link.latency: 500 ns
  switching: cut-through
  workload: mpi-trace
  file: heat.trace
  communicators: world
  host_speed: 10 Gflop/s
sweep:
  link.bandwidth: [400 Gb/s, 100 Gb/s, 25 Gb/s, 10 Gb/s, 1 Gb/s]
