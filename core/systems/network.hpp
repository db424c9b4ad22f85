#pragma once

#include "core/ethernet_settings.hpp"
#include "core/event_settings.hpp"
#include "core/server_settings.hpp"
#include "core/topology_settings.hpp"
#include "core/traffic_settings.hpp"
#include "core/workload_settings.hpp"

namespace weft::network {

enum class Method { fast, plain };
enum class BetweenSizes { evident, uniform, none };

inline constexpr double most_virtual_channels = 64;
/// In a message, or in a buffer.
inline constexpr double most_flits = 1e6;

struct Parameters {
  std::string platform;
  std::string hosts;
  TopologySettings topology;
  ServerSettings servers;
  const RoutingKind* routing;
  const SwitchingKind* switching;
  const TransportKind* transport;  ///< It counts only if `has_transport()`.
  Bytes packet_size;
  std::optional<std::size_t> virtual_channels;
  Bytes message_size;
  std::string message_sizes;
  std::optional<Bytes> size_unit;
  BetweenSizes between_sizes;
  Bytes largest_flit;
  std::optional<std::size_t> buffer_flits;
  Seconds switch_delay;
  Method detail;
  PerSecond rate;
  std::optional<Ratio> load;
  TrafficSettings traffic;
  WorkloadSettings workload;
  EventSettings events;
  bool lists_channels;
  bool lists_messages;
  Values values;  ///< As they were given.

  static Parameters declare(ParameterReader& read);
  /// The keys of one of its parts.
  template <class Keys>
  [[nodiscard]] Keys read() const {
    return filled_in<Keys>(values);
  }
  [[nodiscard]] KeyErrors errors() const;
  [[nodiscard]] KeyErrors server_errors() const;
  [[nodiscard]] KeyErrors event_errors() const;
  /// Why the switching rule cannot carry a message of this size.
  [[nodiscard]] KeyErrors size_errors(Bytes size) const;
  [[nodiscard]] KeyErrors packet_errors(Bytes size) const;

  [[nodiscard]] bool has_transport() const { return switching->has_transport(); }
  [[nodiscard]] Framing framing() const;
  /// What a long message's payload can get of a link under a transport.
  [[nodiscard]] Ratio goodput_share() const;
  /// As the workload, or as its background.
  [[nodiscard]] bool has_traffic() const { return !workload.has_end() || load > 0; }
  [[nodiscard]] bool has_flits() const { return switching->flits != SwitchingKind::Flits::none; }
  [[nodiscard]] bool has_virtual_channels() const { return switching->add_virtual_channels != nullptr; }
  /// Whether one message is spread over all shortest paths.
  [[nodiscard]] bool sprays() const { return routing->sprays && switching->splits_messages(); }
  /// Of a message of `message_size`. Under a rule without flits, it is one.
  [[nodiscard]] std::size_t flits() const;
  /// Only a worm of the one size is cut into equal flits. Otherwise the last flit is padded.
  [[nodiscard]] Bytes flit_size() const {
    return pads_flits() ? largest_flit : message_size / static_cast<double>(flits());
  }
  [[nodiscard]] bool pads_flits() const {
    return switching->flits == SwitchingKind::Flits::padded || (has_flits() && !message_sizes.empty());
  }
  /// What a message takes of a link.
  [[nodiscard]] Bytes padded_size() const { return flit_size() * static_cast<double>(flits()); }
  /// For a workload with sizes of its own. Under wormhole switching, the largest is cut into equal flits.
  [[nodiscard]] Parameters for_messages_up_to(Bytes largest) const;
  /// To whole flits, under a rule that has any.
  [[nodiscard]] Bytes padded(Bytes size) const;
};

[[nodiscard]] IdleKeys idle_keys(const Parameters& parameters);
/// The efficiencies and latencies that `calibrate` sets. Of two that the rows cannot tell apart, it sets the first.
[[nodiscard]] std::vector<std::string> machine_keys(const Parameters& parameters);

/// With the metrics of all workloads.
[[nodiscard]] Description description();
/// With the metrics and the load of this point's workload.
[[nodiscard]] Description description_at(const Parameters& parameters);

}  // namespace weft::network
