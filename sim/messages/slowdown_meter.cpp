#include "sim/messages/slowdown_meter.hpp"

namespace weft {
namespace {
/// A 99th percentile of fewer is little more than the largest.
constexpr std::uint64_t least_for_p99 = 1000;
}  // namespace

SlowdownMeter::SlowdownMeter(LoneLatencies alone, const MessageSizes& sizes) : alone_(std::move(alone)) {
  for (const Ratio share : {0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.99, 1.0})
    if (classes_.empty() || sizes.quantile(share) > classes_.back().largest)
      classes_.push_back({sizes.quantile(share)});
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
      rows.push_back({"slowdown", item, quantity, Unit::none, value});
    };
    add("messages", static_cast<double>(slowdowns.size()));
    add("mean", sum / static_cast<double>(slowdowns.size()));
    if (slowdowns.size() >= least_for_p99) add("p99", slowdowns.percentile(0.99, confidence).value);
  }
  return rows;
}

}  // namespace weft
