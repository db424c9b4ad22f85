# Techopitayakul, figures 4-2, 4-3, 4-4 and 4-6. The Phish trace is lost, so `office` stands in for it.
weft: 1
title: Reshuffles and work under synthetic office churn
system: dynamic-table
sweep:
  alpha: [0.125, 0.29, 1]
  fraction: [0.8, 0.85, 0.9, 0.92, 0.94, 0.95, 0.96, 0.97, 0.98, 0.99, 1]
