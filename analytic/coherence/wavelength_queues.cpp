#include "analytic/coherence/wavelength_queues.hpp"

#include <cmath>

#include "analytic/theory/queueing.hpp"

namespace weft::shared_memory {

WavelengthQueues::WavelengthQueues(const Parameters& parameters, const LightPaths& paths)
    : wavelengths_(parameters.wavelengths.value()), nodes_(paths.nodes()) {
  // A long ring has the cube of its nodes in hops, so a sample of the destinations stands for all.
  const NodeId stride = 1 + paths.nodes() / 128;
  const double each = 1 / (nodes_ * std::ceil((nodes_ - 1) / stride));
  for (NodeId from = 0; from < paths.nodes(); ++from) {
    for (NodeId step = 1 + from % stride; step < paths.nodes(); step += stride) {
      const NodeId to = (from + step) % paths.nodes();
      ChannelId last = no_channel;
      for (const ChannelId channel : paths.route(from, to)) {
        Fibre& fibre = fibres_[channel];
        fibre.lines += each;
        fibre.work += each * parameters.line_size / paths(from, to).bandwidth;
        if (last != no_channel) fibre.fed_by[last] += each;
        last = channel;
        hops_ += each;
      }
    }
  }
}

Seconds WavelengthQueues::wait(PerSecond lines) const {
  Seconds sum = 0;
  for (const auto& [channel, fibre] : fibres_) {
    const Seconds holding = fibre.work / fibre.lines;
    const Seconds all = mdc_wait(lines * fibre.lines, holding, wavelengths_);
    if (all == infinity) return infinity;
    sum += fibre.lines * all;
    // Lines that come over one fibre have queued for each other there.
    for (const auto& [feeder, share] : fibre.fed_by) sum -= share * mdc_wait(lines * share, holding, wavelengths_);
  }
  // A node that waits sends nothing, so its line meets only those of the others.
  return sum * (1 - 1 / nodes_);
}

}  // namespace weft::shared_memory
