#include "sim/ethernet/congestion_meter.hpp"

#include <numeric>

#include <fmt/format.h>

namespace weft {
namespace {

constexpr std::size_t most_followed = 64;
constexpr std::size_t queues_shown = 8;

}  // namespace

void CongestionMeter::restart(Ticks now) {
  for (Queue& queue : queues_) queue = {queue.length, queue.length, 0, now};
  counts_ = {};
  start_ = now;
  shift_ = 0;
  longest_ = {};
}

std::optional<std::size_t> CongestionMeter::follow(const Message& message) {
  if (message.job != 0 || flows_.size() == most_followed) return {};
  flows_.push_back({message});
  return flows_.size() - 1;
}

void CongestionMeter::widen_bins() {
  const auto merge = [](Bins& values, const auto& join) {
    for (std::size_t bin = 0; bin < bins; ++bin)
      values[bin] = bin < bins / 2 ? join(values[2 * bin], values[2 * bin + 1]) : 0;
  };
  merge(longest_, [](Bytes a, Bytes b) { return std::max(a, b); });
  for (Flow& flow : flows_) merge(flow.arrived, std::plus{});
  ++shift_;
}

std::vector<Detail> CongestionMeter::queues(Ticks now) const {
  Route all(queues_.size());
  std::iota(all.begin(), all.end(), 0);
  Route highest(std::min(queues_shown, all.size()));
  std::ranges::partial_sort_copy(all, highest, [&](ChannelId a, ChannelId b) {
    return std::tuple(queues_[a].highest, queues_[a].area, b) > std::tuple(queues_[b].highest, queues_[b].area, a);
  });
  std::vector<Detail> rows;
  for (const ChannelId channel : highest) {
    const auto& [length, most, area, since] = queues_[channel];
    if (most == 0 || now <= start_) break;
    const std::string name = timing_->fabric->label(channel);
    const Bytes mean = (area + length * static_cast<double>(now - since)) / static_cast<double>(now - start_);
    rows.insert(rows.end(), {{tables::queues, name, "highest", Unit::bytes, most},
                             {tables::queues, name, "mean", Unit::bytes, mean}});
  }
  return rows;
}

std::vector<Detail> CongestionMeter::series(Ticks now, Seconds origin) const {
  std::vector<Detail> rows;
  if (flows_.empty()) return rows;
  const Seconds width = timing_->scale.seconds(Ticks{1} << shift_);
  const std::size_t used = std::min(bins, static_cast<std::size_t>((now - start_) >> shift_) + 1);
  const auto add = [&](const std::string& name, Unit unit, const Bins& values, double per) {
    for (std::size_t bin = 0; bin < used; ++bin)
      rows.push_back({tables::series, fmt::format("{:.9g}", origin + static_cast<double>(bin) * width), name, unit,
                      values[bin] / per});
  };
  add("the longest queue", Unit::bytes, longest_, 1);
  for (const Flow& flow : flows_)
    if (&flow == &flows_.front() || &flow == &flows_.back())
      add(fmt::format("{} to {}", timing_->fabric->nodes[flow.message.from], timing_->fabric->nodes[flow.message.to]) +
              (&flow == &flows_.front() ? "" : ", a later message"),
          Unit::bytes_per_second, flow.arrived, width);
  return rows;
}

}  // namespace weft
