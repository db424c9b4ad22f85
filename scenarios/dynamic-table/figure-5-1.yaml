# Techopitayakul, figure 5-1. The Phish trace is lost, so `office` stands in for it.
weft: 1
title: The adaptive policy by window, under synthetic office churn
system: dynamic-table
parameters:
  policy: adaptive
sweep:
  window: [1 min, 5 min, 15 min, 1 h, 4 h, 12 h, 2 d]
run:
  precision: 5%
