# Zhao and Sun, figures 7 and 8, with one tuning at a time per switch as their formulas assume.
weft: 1
title: Waits in the units and in the delay line
system: optical-switch
sweep:
  rate: [0.6 M/s, 0.8 M/s, 1 M/s]
  cpus: {from: 1, to: 8}
run:
  precision: 3%
  max_samples: 5e6
