#include "sim/stats/backlog.hpp"

namespace weft {
namespace {

constexpr std::size_t most_snapshots = 65;
constexpr Ratio certainty = 0.9999;
/// In the later half of a run, an overloaded queue gains as much as in the first, and one at its very limit 41% as
/// much.
constexpr Ratio least_late_growth = 0.75;

double waiting(const Backlog::Snapshot& at) { return static_cast<double>(at.born - at.gone); }

}  // namespace

bool Backlog::note(const Snapshot& now) {
  if (now.born < snapshots_.size() * spacing_) return false;
  snapshots_.push_back(now);
  if (snapshots_.size() == most_snapshots) {
    for (std::size_t i = 0; 2 * i < most_snapshots; ++i) snapshots_[i] = snapshots_[2 * i];
    snapshots_.resize(most_snapshots / 2 + 1);
    spacing_ *= 2;
  }
  return true;
}

bool Backlog::keeps_growing() const {
  if (snapshots_.size() <= most_snapshots / 2) return false;
  const Series growth = late_growth();
  return sum_of(growth).total >= least_late_growth * waiting(halfway()) &&
         independent_interval(growth, certainty).low > 0;
}

bool Backlog::stays_keep_growing() const {
  return latest().longest_stay >= (1 + least_late_growth) * halfway().longest_stay;
}

Series Backlog::late_rate(std::uint64_t Snapshot::* counter) const {
  Series series;
  for (std::size_t i = snapshots_.size() / 2 + 1; i < snapshots_.size(); ++i)
    series.push_back({static_cast<double>(snapshots_[i].*counter - snapshots_[i - 1].*counter),
                      snapshots_[i].time - snapshots_[i - 1].time});
  return series;
}

Series Backlog::late_growth() const {
  Series series;
  for (std::size_t i = snapshots_.size() / 2 + 1; i < snapshots_.size(); ++i)
    series.push_back({waiting(snapshots_[i]) - waiting(snapshots_[i - 1]),
                      static_cast<double>(snapshots_[i].born - snapshots_[i - 1].born)});
  return series;
}

}  // namespace weft
