# Each loop weakens the signal, so a real delay line has a limit.
weft: 1
title: Loss against the limit on loops
system: optical-switch
sweep:
  cpus: [2, 4, 6]
  max_loops: [0, 1, 2, 4, 8, 16]
