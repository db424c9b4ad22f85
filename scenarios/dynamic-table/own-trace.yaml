# Copy this and its CSV file, and put in your own log.
weft: 1
title: Which fraction of a small lab to use
system: dynamic-table
parameters:
  churn: trace
  trace: lab.csv
  reshuffle_time: 10 min
  alpha: 0.29
sweep:
  fraction: {from: 0.5, to: 1, step: 0.05}
