# Twelve hosts send 8 MB each to one. Later a victim sends 1 MB to another host, over the one link between the leaves.
# Under PFC alone that link is paused, and the victim waits. Its slowdown is that of the class "up to 1 MB".
weft: 1
title: An incast and its victim, under each transport
system: network
parameters:
  topology: {kind: fat-tree, ports: 18, levels: 2, taper: 17, pods: 2}
  link: {bandwidth: 100 Gb/s, latency: 1 us}
  switching: ethernet
  workload: messages
  file: incast-and-victim.csv
  list_messages: true
sweep:
  transport: [none, dctcp, dcqcn, hpcc, nscc]
explain:
  none: PFC alone
  dctcp: a window, cut by the share of marked packets
  dcqcn: a rate, cut by marks and raised by timers
  hpcc: a window, set from the switches' own measurements
  nscc: Ultra Ethernet's window, over short queues that trim
