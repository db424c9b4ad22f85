#include "sim/table/coordinator.hpp"

#include <algorithm>
#include <cmath>

namespace weft::dynamic_table {
namespace {

/// Rounded up, but not for the error of a binary fraction: 0.9 × 10 is 9.
std::size_t share_of(std::size_t machines, Ratio share) {
  return static_cast<std::size_t>(std::ceil(share * static_cast<double>(machines) * (1 - 1e-14)));
}

void move_last(std::vector<Seat>& from, std::vector<Seat>& to) {
  to.push_back(from.back());
  from.pop_back();
}

}  // namespace

Coordinator::Coordinator(const Parameters& parameters, const Prices& prices, const Churn& churn,
                         std::optional<std::size_t> fixed_size)
    : alpha_(parameters.alpha), prices_(&prices), fraction_(parameters.fraction), is_static_(fixed_size) {
  for (auto seat = static_cast<Seat>(churn.initial()); seat-- > 0;) spares_.push_back(seat);
  resize(fixed_size.value_or(share_of(available(), fraction_)));
}

void Coordinator::keep(Entries* entries) {
  entries_ = entries;
  if (entries != nullptr) entries->reshuffle(mapping_);
}

void Coordinator::advance(Seconds time) {
  const Seconds span = time - now_;
  const Seconds stopped = std::min(pause_left_, span);
  pause_left_ -= stopped;
  totals[elapsed] += span;
  totals[work] += speed_ * (span - stopped);
  totals[paused] += stopped;
  totals[active_time] += span * static_cast<double>(mapping_.size());
  totals[available_time] += span * static_cast<double>(available());
  totals[fraction_time] += span * fraction_;
  now_ = time;
}

void Coordinator::take(const ChurnEvent& event) {
  advance(event.time);
  if (!event.joins) return leave(event.seat);
  spares_.push_back(event.seat);
  expand_if_due();
}

void Coordinator::set_fraction(Ratio fraction) {
  if (std::exchange(fraction_, fraction) != fraction) expand_if_due();
}

void Coordinator::leave(Seat seat) {
  if (std::erase(spares_, seat) > 0) return;
  const auto slot = std::ranges::find(mapping_, seat);
  if (spares_.empty()) {
    const Mapping before = mapping_;
    *slot = mapping_.back();
    mapping_.pop_back();
    return reshuffle(before, contractions);
  }
  *slot = spares_.back();
  spares_.pop_back();
  ++totals[copies];
  // A copy stalls only the two machines that take part in it.
  const Ratio stalled = std::min(1.0, 2 / static_cast<double>(mapping_.size()));
  pause(prices_->copy(seat, *slot) * stalled);
  pause(prices_->new_map(mapping_));
  if (entries_ != nullptr) totals[entries_moved] += static_cast<double>(entries_->copy(seat, *slot));
}

void Coordinator::expand_if_due() {
  if (!is_static_ && mapping_.size() < share_of(available(), fraction_ * fraction_))
    reshuffle(Mapping(mapping_), expansions);
}

void Coordinator::reshuffle(const Mapping& before, Column kind) {
  resize(share_of(available(), fraction_));
  ++totals[kind];
  ++totals[reshuffles];
  pause(prices_->reshuffle(before, mapping_));
  pause(prices_->new_map(mapping_));
  if (entries_ == nullptr) return;
  const auto [moved, lost] = entries_->reshuffle(mapping_);
  totals[entries_moved] += static_cast<double>(moved);
  totals[entries_lost] += static_cast<double>(lost);
}

void Coordinator::resize(std::size_t size) {
  while (mapping_.size() < size) move_last(spares_, mapping_);
  while (mapping_.size() > size) move_last(mapping_, spares_);
  speed_ = size == 0 ? 0 : std::pow(static_cast<double>(size), alpha_);
}

}  // namespace weft::dynamic_table
