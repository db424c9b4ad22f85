# The two queues whose waits are known exactly. They calibrate the statistics.
weft: 1
title: M/D/1 and M/M/1
system: queue
parameters:
  service_time: 1 ms
sweep:
  service: [constant, exponential]
  rate: {from: 100 /s, to: 900 /s, points: 9}
validate:
  require: [exact]
