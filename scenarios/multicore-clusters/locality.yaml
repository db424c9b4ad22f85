# The published model ignores locality. Where the simulation crosses its flat line is the locality that it assumes.
weft: 1
title: How much locality the paper's gain from more cores would need
system: multicore-clusters
parameters:
  rate: 200 /s
sweep:
  cores: [1, 2, 4]
  locality: {from: 0.1, to: 0.7, points: 13}
run:
  precision: 0.3%
