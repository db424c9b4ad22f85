# Zhao and Sun, figures 5 and 6. The drifts are the model's alone, so `weft predict` is enough.
weft: 1
title: Where the units and the delay line are stable
system: optical-switch
parameters:
  contention: output
sweep:
  rate: [0.6 M/s, 0.8 M/s, 1 M/s]
  cpus: [2, 6, 10, 14, 18, 22, 26, 30, 34]
run:
  precision: 3%
