# Hamid et al., figure 7. The formula has latency fall as cores are added, and the simulation has it rise.
weft: 1
title: 8 clusters with 1, 2 and 4 cores per node
system: multicore-clusters
sweep:
  cores: [1, 2, 4]
  rate: [50 /s, 200 /s, 350 /s, 450 /s, 700 /s, 900 /s, 1200 /s, 1500 /s, 1900 /s]
