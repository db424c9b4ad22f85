#include "sim/coherence/ring_hops.hpp"

#include <algorithm>

#include "core/errors.hpp"

namespace weft::shared_memory {

RingHops::RingHops(Machine& machine)
    : machine_(&machine),
      hops_(machine.paths.nodes()),
      free_at_(machine.fabric->channels.size(), std::vector<Instant>(machine.parameters.wavelengths.value_or(0))) {
  for (NodeId node = 0; node < hops_.size(); ++node) {
    const NodeId before = machine.paths.before(node);
    hops_[before] = {node, machine.fabric->route(before, node)};
    for (const ChannelId fibre : hops_[before].fibres) lap_ += crossing_time(fibre);
  }
  if (lap_ == 0) refuse("detail: `message` needs a lap that takes time: raise interface_time or a fibre's latency");
}

void RingHops::carry_line(NodeId from, NodeId to, Reached reached) {
  BytesPerSecond slowest = infinity;
  for (NodeId node = from; node != to; node = next(node))
    for (const ChannelId fibre : hops_[node].fibres)
      slowest = std::min(slowest, machine_->fabric->channels[fibre].bandwidth);
  const Seconds sending = machine_->parameters.line_size / slowest;
  move_head(from, 0, std::make_shared<const Transfer>(Transfer{to, sending, std::move(reached)}));
}

void RingHops::move_token(NodeId node, std::size_t crossed, const Arrival& arrival) {
  const Route& fibres = hops_[node].fibres;
  if (crossed == fibres.size()) return arrival();
  machine_->agenda.after(crossing_time(fibres[crossed]),
                         [this, node, crossed, arrival] { move_token(node, crossed + 1, arrival); });
}

void RingHops::move_head(NodeId node, std::size_t crossed, const std::shared_ptr<const Transfer>& transfer) {
  const Hop& hop = hops_[node];
  if (crossed == hop.fibres.size()) {
    // The head goes straight on, and the rest of the line follows it.
    machine_->agenda.after(transfer->sending, [transfer, here = hop.next] { transfer->reached(here); });
    if (hop.next != transfer->to) move_head(hop.next, 0, transfer);
    return;
  }
  const ChannelId fibre = hop.fibres[crossed];
  const Seconds wait = take_wavelength(fibre, transfer->sending);
  machine_->agenda.after(wait + crossing_time(fibre),
                         [this, node, crossed, transfer] { move_head(node, crossed + 1, transfer); });
}

Seconds RingHops::take_wavelength(ChannelId fibre, Seconds sending) {
  if (!machine_->parameters.wavelengths) return 0;
  const Instant now = machine_->agenda.now();
  Instant& free_at = *std::ranges::min_element(free_at_[fibre]);
  const Instant start = std::max(now, free_at);
  free_at = start + sending;
  return start - now;
}

Seconds RingHops::crossing_time(ChannelId fibre) const {
  return machine_->fabric->channels[fibre].delay + machine_->parameters.interface_time;
}

}  // namespace weft::shared_memory
