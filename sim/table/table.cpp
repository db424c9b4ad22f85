#include "sim/table/table.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <stdexcept>

namespace weft::dynamic_table {
namespace {

std::uint64_t value_of(Entries::Key key) { return ~key; }

}  // namespace

Table::Table(const Parameters& parameters, const Prices& prices, const Churn& churn, const Notices& notices,
             const Random& random)
    : parameters_(&parameters),
      prices_(&prices),
      coordinator_(parameters, prices, churn,
                   parameters.policy == Policy::fewest ? std::optional(fewest_known(churn, notices)) : std::nullopt),
      random_(random),
      window_start_(coordinator_) {
  if (parameters.policy == Policy::adaptive) window_end_ = parameters.window;
  if (parameters.lookups == 0) return;
  coordinator_.keep(
      &entries_.emplace(parameters.placement, churn.seats(), parameters.entries, prices.asking_machines()));
  std::vector<double> weights;
  for (std::size_t rank = 1; rank <= parameters.keys; ++rank)
    weights.push_back(std::pow(static_cast<double>(rank), -parameters.zipf));
  popularity_ = {weights.begin(), weights.end()};
  to_next_lookup_ = random_.exponential(1 / parameters.lookups);
}

void Table::take(const ChurnEvent& event) {
  advance(event.time);
  coordinator_.take(event);
  if (parameters_->policy == Policy::adaptive) window_events_.push_back(event);
}

void Table::advance(Seconds time) {
  while (window_end_ < time) {
    work_until(window_end_);
    const Ratio before = coordinator_.fraction();
    const bool was_quiet = window_events_.empty();
    adapt();
    // After a quiet window that changed nothing, the quiet ones that follow change nothing either.
    const bool has_settled = was_quiet && coordinator_.fraction() == before;
    const double windows = has_settled ? std::ceil((time - window_end_) / parameters_->window) : 1;
    window_end_ = std::max(window_end_ + windows * parameters_->window, std::nextafter(window_end_, infinity));
    if (windows > 1) {
      work_until(std::min(time, window_end_ - parameters_->window));
      window_start_ = coordinator_;
    }
  }
  work_until(time);
}

void Table::work_until(Seconds time) {
  Totals& totals = coordinator_.totals;
  const Seconds paused_before = totals[paused];
  const Seconds span = time - coordinator_.now();
  coordinator_.advance(time);
  to_next_lookup_ -= span - (totals[paused] - paused_before);
  for (; to_next_lookup_ < 0; to_next_lookup_ += random_.exponential(1 / parameters_->lookups)) look_up();
}

void Table::look_up() {
  Totals& totals = coordinator_.totals;
  const Entries::Key key = random_.draw(popularity_);
  const auto found = entries_->find(key);
  if (found && *found != value_of(key)) throw std::logic_error("a lookup returned another key's value");
  ++totals[lookups];
  if (found)
    ++totals[hits];
  else
    entries_->put(key, value_of(key));
  // Any machine of the table may ask.
  if (const Mapping& mapping = coordinator_.mapping(); parameters_->times_lookups() && !mapping.empty())
    totals[lookup_time] += prices_->lookup(mapping[mixed(key, ++lookups_) % mapping.size()], entries_->owner(key));
}

void Table::adapt() {
  const auto work_under = [&](Ratio fraction) {
    Coordinator replay = window_start_;
    replay.keep(nullptr);
    replay.totals = {};
    replay.set_fraction(fraction);
    for (const ChurnEvent& event : window_events_) replay.take(event);
    replay.advance(coordinator_.now());
    return replay.totals[work];
  };
  const Ratio current = coordinator_.fraction();
  // At p = 1 the square is no lower, so the lower candidate leaves at least one machine spare.
  const double available = std::max(2.0, static_cast<double>(coordinator_.available()));
  const Ratio lower = std::min(current * current, 1 - 1 / available);
  Ratio best = current;
  double most = work_under(current);
  for (const Ratio candidate : {std::max(lower, 1e-9), std::sqrt(current)}) {
    // A gain that is only rounding is a tie.
    if (const double done = work_under(candidate); done > most * (1 + 1e-9)) {
      best = candidate;
      most = done;
    }
  }
  coordinator_.set_fraction(best);
  window_start_ = coordinator_;
  window_events_.clear();
}

}  // namespace weft::dynamic_table
