# Techopitayakul, figures 4-1 and 4-5.
weft: 1
title: Reshuffles and work under a random walk
system: dynamic-table
parameters:
  churn: random-walk
sweep:
  alpha: [0.125, 0.29, 1]
  fraction: [0.8, 0.85, 0.9, 0.92, 0.94, 0.95, 0.96, 0.97, 0.98, 0.99, 1]
run:
  precision: 2%
  max_samples: 1e6
