# Under `switching: wormhole` its rings can deadlock, and `weft check` names one.
weft: 1
title: Permutations on an 8 by 8 torus
system: network
platform: torus.xml
sweep:
  traffic.pattern: [uniform, transpose, bit-complement]
  rate: [5 k/s, 15 k/s, 25 k/s, 35 k/s, 50 k/s, 70 k/s, 100 k/s]
