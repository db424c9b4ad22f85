# A shift by 16 hosts sends each group's whole load to the next group.
weft: 1
title: A dragonfly, and its worst case
system: network
platform: dragonfly.xml
cases:
  uniform: {}
  next group: {traffic: {pattern: shift, offset: 16}}
sweep:
  rate: [2 k/s, 4 k/s, 6 k/s, 8 k/s, 12 k/s, 16 k/s, 20 k/s]
explain:
  uniform: Each message goes to a host drawn at random
  next group: Each group sends its whole load to the next group
