#include "sim/stats/histogram.hpp"

#include <cmath>
#include <functional>
#include <numeric>

#include "sim/stats/series.hpp"

namespace weft {
namespace {
constexpr std::size_t most_sections = 16;
constexpr std::uint64_t bins_per_octave = 256;
}  // namespace

void Histogram::open_section() {
  if (sections_.size() == most_sections) {
    for (std::size_t i = 0; i < most_sections / 2; ++i)
      std::ranges::transform(sections_[2 * i], sections_[2 * i + 1], sections_[i].begin(), std::plus{});
    sections_.resize(most_sections / 2);
    section_size_ *= 2;
  }
  sections_.emplace_back(extremes_.size());
  room_ = section_size_;
}

void Histogram::widen_to(std::uint64_t key) {
  const std::uint64_t octave = key - key % bins_per_octave;
  const std::uint64_t before = extremes_.empty() ? 0 : first_key_ - std::min(first_key_, octave);
  first_key_ = extremes_.empty() ? octave : first_key_ - before;
  const std::size_t bins = std::max(before + extremes_.size(), octave + bins_per_octave - first_key_);
  const auto widen = [&](auto& row) {
    row.insert(row.begin(), before, {});
    row.resize(bins);
  };
  std::ranges::for_each(sections_, widen);
  widen(extremes_);
}

std::pair<std::size_t, Seconds> Histogram::locate(const Counts& cumulative, Ratio share) const {
  const auto samples = static_cast<double>(cumulative.back());
  const auto rank = static_cast<std::uint64_t>(std::clamp(std::ceil(share * samples), 1.0, samples));
  const auto bin = static_cast<std::size_t>(std::ranges::lower_bound(cumulative, rank) - cumulative.begin());
  const auto& [least, most, at_least] = extremes_[bin];
  const std::uint64_t before = (bin == 0 ? 0 : cumulative[bin - 1]) + at_least;
  if (rank <= before) return {bin, least};
  const double into_bin = (static_cast<double>(rank - before) - 0.5) / static_cast<double>(cumulative[bin] - before);
  return {bin, std::lerp(least, most, into_bin)};
}

Interval Histogram::percentile(Ratio share, Ratio confidence) const {
  Counts cumulative(extremes_.size());
  for (const Counts& section : sections_) std::ranges::transform(section, cumulative, cumulative.begin(), std::plus{});
  std::partial_sum(cumulative.begin(), cumulative.end(), cumulative.begin());
  const auto [bin, value] = locate(cumulative, share);

  Series below;
  for (const Counts& section : sections_) {
    const auto end = section.begin() + static_cast<std::ptrdiff_t>(bin) + 1;
    below.push_back({std::accumulate(section.begin(), end, 0.0), std::accumulate(section.begin(), section.end(), 0.0)});
  }
  const double margin = below.size() < 2 ? 1 : independent_interval(below, confidence).half_width();
  return {value, extremes_[locate(cumulative, share - margin).first].least,
          extremes_[locate(cumulative, share + margin).first].most};
}

}  // namespace weft
