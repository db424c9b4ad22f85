#include "sim/messages/lone_latencies.hpp"

#include <bit>
#include <cmath>
#include <map>

#include "platforms/routings/named_routing.hpp"

namespace weft {
namespace {

/// Of so many packets or flits, one more or less changes the time by under 0.5%.
constexpr double many_pieces = 256;
constexpr int sizes_per_octave = 8;
constexpr std::size_t most_remembered = 500'000;

}  // namespace

LoneLatencies::LoneLatencies(const Timing& timing, SwitchingRule rule)
    : empty_(timing, std::move(rule)),
      routing_(timing.fabric->routing.get()),
      least_interpolated_(many_pieces * std::max(timing.flit_size, 4096.0)) {
  const auto* named = dynamic_cast<const NamedRouting*>(routing_);
  if (named == nullptr || named->always_detours()) return;
  if (!named->topology().has_like_hosts() && !timing.has_transport) return;
  std::map<std::pair<BytesPerSecond, Seconds>, std::uint32_t> speeds;
  for (const Channel& channel : timing.fabric->channels) {
    const auto speed = speeds.try_emplace({channel.bandwidth, channel.delay}, speeds.size()).first;
    classes_.push_back(timing.has_transport ? speed->second : channel.group);
  }
  ways_.resize(routing_->most_hops());
}

double LoneLatencies::of(const Message& message) {
  if (classes_.empty()) return static_cast<double>(empty_.latency_of(message));
  const std::uint64_t classes = classes_on_route(message);
  if (message.size < least_interpolated_) return remembered(classes, message, message.size);
  const Bytes step = std::exp2(std::floor(std::log2(message.size))) / sizes_per_octave;
  const Bytes below = std::floor(message.size / step) * step;
  const double shorter = remembered(classes, message, below);
  return std::lerp(shorter, remembered(classes, message, below + step), (message.size - below) / step);
}

std::uint64_t LoneLatencies::classes_on_route(const Message& message) {
  Header header{message.from, message.to};
  std::uint64_t hash = 0;
  for (const Way way : std::span(ways_).first(routing_->follow_by_chance(header, ways_)))
    hash = 131 * hash + classes_[way.channel] + 1;
  return hash;
}

double LoneLatencies::remembered(std::uint64_t classes, Message message, Bytes size) {
  if (known_.size() == most_remembered) known_.clear();
  message.size = size;
  const auto [entry, is_new] = known_.try_emplace(mixed(classes, std::bit_cast<std::uint64_t>(size)));
  if (is_new) entry->second = empty_.latency_of(message);
  return static_cast<double>(entry->second);
}

}  // namespace weft
