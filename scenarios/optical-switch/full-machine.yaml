# All 38,400 CPUs. One shared switch would saturate the master at a remote share of 1.3%.
weft: 1
title: 38,400 CPUs with remote and multicast traffic
system: optical-switch
parameters:
  contention: output
sweep:
  fanout: [1, 2, 4]
  remote_share: [0, 5%, 10%, 15%, 20%]
run:
  precision: 2%
