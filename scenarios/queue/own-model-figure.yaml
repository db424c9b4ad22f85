# A figure one column wide. `weft run` with `--format pdf` writes it as plots/wait.pdf.
weft: 1
title: An M/M/1 formula against constant service times
system: queue
parameters:
  service: constant
sweep:
  rate: {from: 100 /s, to: 900 /s, step: 100 /s}
models:
  mine:
    load: rate * service_time
    wait: load * service_time / (1 - load)
plots:
  width: column
  title: none
  models: [mine]
  load: share
  labels: {share_of_saturation: Offered load, wait: Mean wait, mine: M/M/1 formula, simulated: Simulation}
  ranges: {share_of_saturation: [0, 100%], wait: [0, 10 ms]}
