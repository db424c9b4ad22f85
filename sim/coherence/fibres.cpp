#include "sim/coherence/fibres.hpp"

#include <algorithm>

#include "platforms/fabric_outline.hpp"

namespace weft::shared_memory {

Fibres::Fibres(const Parameters& parameters, const Fabric& fabric, const LightPaths& paths, Agenda& agenda)
    : parameters_(&parameters),
      fabric_(&fabric),
      paths_(&paths),
      agenda_(&agenda),
      free_at_(fabric.channels.size(), std::vector<Instant>(parameters.wavelengths.value_or(0))) {
  restart();
}

void Fibres::restart() {
  const std::size_t nodes = paths_->nodes();
  start_ = agenda_->now();
  sent_.assign(nodes <= most_hosts_drawn ? nodes * nodes : 0, 0);
  on_token_ = 0;
}

void Fibres::count(NodeId from, NodeId to, Bytes size) {
  sending_time_ += size / (*paths_)(from, to).bandwidth;
  if (!sent_.empty()) sent_[from * paths_->nodes() + to] += size;
}

void Fibres::attach_control() {
  sending_time_ += parameters_->control_size / paths_->lap_bandwidth();
  on_token_ += parameters_->control_size;
}

std::vector<Detail> Fibres::utilisations() const {
  const Seconds span = agenda_->now() - start_;
  if (sent_.empty() || span == 0) return {};
  const auto wavelengths = static_cast<double>(parameters_->wavelengths.value_or(1));
  std::vector<Ratio> shares(fabric_->channels.size());
  for (NodeId from = 0; from < paths_->nodes(); ++from) {
    for (NodeId to = 0; to < paths_->nodes(); ++to) {
      const bool carries_token = on_token_ > 0 && from == paths_->before(to);
      const Bytes size = sent_[from * paths_->nodes() + to] + (carries_token ? on_token_ : 0);
      for (const ChannelId channel : size > 0 ? paths_->route(from, to) : Route())
        shares[channel] += size / fabric_->channels[channel].bandwidth / wavelengths / span;
    }
  }
  return fabric_rows(*fabric_, shares);
}

void Fibres::send_control(NodeId from, NodeId to, Arrival arrival) {
  count(from, to, parameters_->control_size);
  agenda_->after((*paths_)(from, to).time, std::move(arrival));
}

void Fibres::send_line(NodeId from, NodeId to, Arrival arrival) {
  count_line(from, to);
  pass_line(from, to, std::move(arrival));
}

void Fibres::count_line(NodeId from, NodeId to) { count(from, to, parameters_->line_message()); }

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
