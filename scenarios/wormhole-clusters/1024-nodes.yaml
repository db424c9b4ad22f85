# The default fabric of Javadi et al., from light load to past saturation.
weft: 1
title: 1,024 nodes in 32 clusters, under wormhole switching
system: wormhole-clusters
parameters:
  clusters: 32
  ports: 8
  levels: 2
  message_flits: 32
  flit_size: 256 B
sweep:
  rate: [50 /s, 100 /s, 200 /s, 300 /s, 400 /s, 500 /s, 600 /s, 700 /s, 750 /s, 800 /s, 850 /s, 1000 /s, 1200 /s]
run:
  precision: 1%
validate:
  tolerance: 5%
  require: [refined]
  up_to: 75%
