# Techopitayakul, table 4.2. `published` takes the thesis's counts, and the simulation runs synthetic churn.
weft: 1
title: Work from the thesis's counts of reshuffles
system: dynamic-table
cases:
  p = 0.86: {fraction: 0.86, counted_reshuffles: 934}
  p = 0.87: {fraction: 0.87, counted_reshuffles: 1120}
  p = 0.88: {fraction: 0.88, counted_reshuffles: 1252}
  p = 0.89: {fraction: 0.89, counted_reshuffles: 1504}
  p = 0.90: {fraction: 0.90, counted_reshuffles: 1787}
  p = 0.91: {fraction: 0.91, counted_reshuffles: 2120}
  p = 0.92: {fraction: 0.92, counted_reshuffles: 2504}
  p = 0.93: {fraction: 0.93, counted_reshuffles: 3084}
  p = 0.94: {fraction: 0.94, counted_reshuffles: 3745}
  p = 0.95: {fraction: 0.95, counted_reshuffles: 4818}
  p = 0.96: {fraction: 0.96, counted_reshuffles: 6169}
  p = 0.97: {fraction: 0.97, counted_reshuffles: 8989}
  p = 0.98: {fraction: 0.98, counted_reshuffles: 12741}
  p = 0.99: {fraction: 0.99, counted_reshuffles: 16734}
  p = 1.00: {fraction: 1.00, counted_reshuffles: 16734}
