#include "sim/messages/slowdown_meter.hpp"

namespace weft {
namespace {
/// A 99th percentile of fewer is little more than the largest.
constexpr std::uint64_t least_for_p99 = 1000;
}  // namespace

SlowdownMeter::SlowdownMeter(LoneLatencies alone, const std::vector<Bytes>& bounds) : alone_(std::move(alone)) {
  for (const Bytes largest : bounds) classes_.push_back({largest});
}

double SlowdownMeter::measure(const Delivery& delivery, bool counts) {
  const double slowdown = static_cast<double>(delivery.arrival() - delivery.birth) / alone_.of(delivery.message);
  if (counts) {
    SizeClass& own =
        *std::ranges::lower_bound(classes_.begin(), classes_.end() - 1, delivery.message.size, {}, &SizeClass::largest);
    own.sum += slowdown;
    own.slowdowns.add(slowdown);
  }
  return slowdown;
}

std::vector<Detail> SlowdownMeter::details(Ratio confidence) const {
  std::vector<Detail> rows;
  for (const auto& [largest, sum, slowdowns] : classes_) {
    if (slowdowns.size() == 0) continue;
    const auto add = [&, item = "up to " + format_quantity(largest, Unit::bytes)](const char* quantity, double value) {
      rows.push_back({tables::slowdown, item, quantity, Unit::none, value});
    };
    add("mean", sum / static_cast<double>(slowdowns.size()));
    add("messages", static_cast<double>(slowdowns.size()));
    add("p50", slowdowns.percentile(0.5, confidence).value);
    if (slowdowns.size() >= least_for_p99) add("p99", slowdowns.percentile(0.99, confidence).value);
  }
  return rows;
}

}  // namespace weft
