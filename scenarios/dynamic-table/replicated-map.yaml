weft: 1
title: One map against a copy on every machine
system: dynamic-table
parameters:
  churn: birth-death
  machines: 20
  costs: network
  entries: 2000
  lookups: 0.02 /s
  keys: 200
  detail: plain
sweep:
  map: [single, replicated]
  fraction: [0.8, 0.9, 1]
run:
  precision: 5%
