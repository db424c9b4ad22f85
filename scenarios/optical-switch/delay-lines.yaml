weft: 1
title: One delay line against several
system: optical-switch
parameters:
  detail: plain
cases:
  one line: {delay_lines: [2 ns]}
  two lines: {delay_lines: [1 ns, 2 ns]}
  four lines: {delay_lines: [0.5 ns, 1 ns, 1.5 ns, 2 ns]}
sweep:
  cpus: {from: 1, to: 5}
run:
  precision: 2%
