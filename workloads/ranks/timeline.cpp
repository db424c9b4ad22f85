#include "workloads/ranks/timeline.hpp"

#include <algorithm>
#include <utility>

namespace weft {
namespace {
constexpr std::size_t most_rows = 16;
}  // namespace

// An odd stride, as ranks that are a power of two apart tend to do the same.
Timeline::Timeline(std::size_t count, std::string noun, std::vector<std::string> activities, std::size_t bins)
    : noun_(std::move(noun)),
      activities_(std::move(activities)),
      bins_(bins),
      stride_((count + most_rows - 1) / most_rows | 1U),
      rows_((count - 1) / stride_ + 1, {0, activities_.size() - 1, std::vector(bins, Times(activities_.size()))}) {}

void Timeline::widen() {
  width_ *= 2;
  for (Row& row : rows_)
    for (std::size_t bin = 1; bin < bins_; ++bin)
      for (Activity activity = 0; activity < activities_.size(); ++activity)
        row.bins[bin / 2][activity] += std::exchange(row.bins[bin][activity], 0);
}

void Timeline::note(std::size_t number, Seconds now, Activity activity) {
  Row& row = rows_[number / stride_];
  while (now >= width_ * static_cast<double>(bins_)) widen();
  for (auto bin = static_cast<std::size_t>(row.until / width_); row.until < now && bin < bins_; ++bin) {
    const Seconds end = std::min(now, width_ * static_cast<double>(bin + 1));
    row.bins[bin][row.activity] += end - std::exchange(row.until, end);
  }
  row.activity = activity;
}

std::vector<Detail> Timeline::details() const {
  std::vector<Detail> spans;
  for (std::size_t index = 0; index < rows_.size(); ++index) {
    const Row& row = rows_[index];
    const std::string name = noun_ + ' ' + std::to_string(index * stride_);
    Times owed(activities_.size());
    for (std::size_t bin = 0; width_ * static_cast<double>(bin) < row.until; ++bin) {
      Times claims(owed.size(), -infinity);
      for (Activity activity = 0; activity < owed.size(); ++activity)
        if (const Seconds time = row.bins[bin][activity]; time > 0) claims[activity] = owed[activity] += time;
      const auto shown = static_cast<Activity>(std::ranges::max_element(claims) - claims.begin());
      owed[shown] -= width_;
      if (spans.empty() || spans.back().item != name || spans.back().quantity != activities_[shown])
        spans.push_back({tables::timeline, name, activities_[shown], Unit::seconds, 0});
      spans.back().value = std::min(row.until, width_ * static_cast<double>(bin + 1));
    }
  }
  return spans;
}

}  // namespace weft
