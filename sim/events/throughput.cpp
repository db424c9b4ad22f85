#include "sim/events/throughput.hpp"

namespace weft {

void Throughput::add(Bytes payload, Ticks from, Ticks to) {
  if (to <= std::max(from, start_)) return;
  for (; (to - start_ - 1) / width_ >= static_cast<Ticks>(bins); width_ *= 2)
    for (std::size_t bin = 0; bin < bins; ++bin)
      moved_[bin] = bin < bins / 2 ? moved_[2 * bin] + moved_[2 * bin + 1] : 0;
  const double per_tick = payload / static_cast<double>(to - from);
  for (Ticks time = std::max(from, start_); time < to;) {
    const Ticks bin = (time - start_) / width_;
    const Ticks next = std::min(to, start_ + (bin + 1) * width_);
    moved_[static_cast<std::size_t>(bin)] += per_tick * static_cast<double>(next - time);
    time = next;
  }
}

std::vector<Detail> Throughput::series(Ticks end, TickScale scale, Seconds origin) const {
  Throughput whole = *this;
  whole.add(0, end - 1, end);
  std::vector<Detail> rows;
  Ticks time = 0;
  for (std::size_t bin = 0; bin < bins && start_ + time < end; ++bin, time += whole.width_)
    rows.push_back({tables::series, fmt::format("{:.9g}", origin + scale.seconds(time)), throughput_series,
                    Unit::bytes_per_second,
                    whole.moved_[bin] / scale.seconds(std::min(whole.width_, end - start_ - time))});
  return rows;
}

}  // namespace weft
