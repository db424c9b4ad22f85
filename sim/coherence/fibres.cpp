#include "sim/coherence/fibres.hpp"

#include <algorithm>

namespace weft::shared_memory {

Fibres::Fibres(const Parameters& parameters, const Fabric& fabric, const LightPaths& paths, Agenda& agenda)
    : parameters_(&parameters),
      fabric_(&fabric),
      paths_(&paths),
      agenda_(&agenda),
      free_at_(fabric.channels.size(), std::vector<Instant>(parameters.wavelengths.value_or(0))) {}

void Fibres::send_control(NodeId from, NodeId to, Arrival arrival) {
  const LightPaths::Path& path = (*paths_)(from, to);
  sending_time_ += parameters_->control_size / path.bandwidth;
  agenda_->after(path.time, std::move(arrival));
}

void Fibres::send_line(NodeId from, NodeId to, Arrival arrival) {
  count_line(from, to);
  pass_line(from, to, std::move(arrival));
}

void Fibres::count_line(NodeId from, NodeId to) {
  sending_time_ += (parameters_->control_size + parameters_->line_size) / (*paths_)(from, to).bandwidth;
}

void Fibres::pass_line(NodeId from, NodeId to, Arrival arrival) {
  const LightPaths::Path& path = (*paths_)(from, to);
  const Seconds sending = parameters_->line_size / path.bandwidth;
  if (parameters_->wavelengths)
    cross(std::make_shared<Route>(paths_->route(from, to)), 0, sending, std::move(arrival));
  else
    agenda_->after(path.time + sending, std::move(arrival));
}

void Fibres::cross(const std::shared_ptr<const Route>& route, std::size_t hop, Seconds sending, Arrival arrival) {
  if (hop == route->size()) return agenda_->after(sending, std::move(arrival));
  const ChannelId channel = (*route)[hop];
  Instant& free_at = *std::ranges::min_element(free_at_[channel]);
  const Seconds wait = std::max(0.0, free_at - agenda_->now());
  free_at = agenda_->now() + wait + sending;
  agenda_->after(
      wait + fabric_->channels[channel].delay + parameters_->interface_time,
      [this, route, hop, sending, arrival = std::move(arrival)] { cross(route, hop + 1, sending, arrival); });
}

}  // namespace weft::shared_memory
