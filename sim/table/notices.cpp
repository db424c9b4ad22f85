#include "sim/table/notices.hpp"

#include <algorithm>

#include "core/errors.hpp"

namespace weft::dynamic_table {
namespace {

constexpr std::size_t most_under_way = 1'000'000;

}  // namespace

Notices::Notices(const Parameters& parameters, const Fabric& fabric)
    : parameters_(&parameters), fabric_(&fabric), link_free_at_(fabric.channels.size()) {}

void Notices::send(const ChurnEvent& event) {
  if (under_way_.size() == most_under_way)
    refuse("a million notices of joins and leaves are under way at once: the links are too slow for this churn");
  Seconds arrival = event.time;
  if (parameters_->costs == Costs::network) {
    const Channel& link = fabric_->channels[event.seat];
    const Seconds start = std::max(event.time, link_free_at_[event.seat]);
    link_free_at_[event.seat] = start + link.occupancy(parameters_->control_size);
    arrival = start + link.sending_time(parameters_->control_size) + link.delay;
  }
  under_way_.push({{arrival, event.seat, event.joins}, sent_++});
}

std::optional<ChurnEvent> Notices::receive(Seconds time) {
  if (under_way_.empty() || under_way_.top().arrival.time > time) return {};
  const ChurnEvent first = under_way_.top().arrival;
  under_way_.pop();
  return first;
}

std::size_t fewest_known(Churn churn, Notices notices) {
  std::size_t known = churn.initial();
  std::size_t fewest = known;
  const auto count_until = [&](Seconds time) {
    while (const auto notice = notices.receive(time)) {
      known = notice->joins ? known + 1 : known - 1;
      fewest = std::min(fewest, known);
    }
  };
  while (const auto event = churn.next()) {
    notices.send(*event);
    count_until(event->time);
  }
  count_until(churn.span());
  return fewest;
}

}  // namespace weft::dynamic_table
