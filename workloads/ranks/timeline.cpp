#include "workloads/ranks/timeline.hpp"

#include <algorithm>
#include <utility>

namespace weft {
namespace {

constexpr Rank most_rows = 16;
constexpr std::array activities{"computing", "sending", "waiting"};

}  // namespace

// An odd stride, as ranks that are a power of two apart tend to do the same.
Timeline::Timeline(Rank ranks) : stride_((ranks + most_rows - 1) / most_rows | 1U), rows_((ranks - 1) / stride_ + 1) {}

void Timeline::widen() {
  width_ *= 2;
  for (Row& row : rows_) {
    const auto narrow = std::exchange(row.times, {});
    for (std::size_t bin = 0; bin < bins; ++bin)
      std::ranges::transform(row.times[bin / 2], narrow[bin], row.times[bin / 2].begin(), std::plus{});
  }
}

void Timeline::note(Row& row, Seconds now, int computations, int sends) {
  while (now >= width_ * bins) widen();
  const std::size_t when_not_computing = row.sends > 0 ? 1 : 2;
  const std::size_t activity = row.computations > 0 ? 0 : when_not_computing;
  for (auto bin = static_cast<std::size_t>(row.until / width_); row.until < now && bin < bins; ++bin) {
    const Seconds end = std::min(now, width_ * static_cast<double>(bin + 1));
    row.times[bin][activity] += end - std::exchange(row.until, end);
  }
  row.computations += computations;
  row.sends += sends;
}

std::vector<Detail> Timeline::details() const {
  std::vector<Detail> spans;
  for (std::size_t index = 0; index < rows_.size(); ++index) {
    const Row& row = rows_[index];
    const std::string name = "rank " + std::to_string(index * stride_);
    Times owed{};
    for (std::size_t bin = 0; width_ * static_cast<double>(bin) < row.until; ++bin) {
      Times claims{-infinity, -infinity, -infinity};
      for (std::size_t activity = 0; activity < owed.size(); ++activity)
        if (const Seconds time = row.times[bin][activity]; time > 0) claims[activity] = owed[activity] += time;
      const auto shown = static_cast<std::size_t>(std::ranges::max_element(claims) - claims.begin());
      owed[shown] -= width_;
      if (spans.empty() || spans.back().item != name || spans.back().quantity != activities[shown])
        spans.push_back({tables::timeline, name, activities[shown], Unit::seconds, 0});
      spans.back().value = std::min(row.until, width_ * static_cast<double>(bin + 1));
    }
  }
  return spans;
}

}  // namespace weft
