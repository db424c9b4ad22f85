#pragma once

#include "core/cut_through_settings.hpp"
#include "core/description.hpp"
#include "core/parameter.hpp"
#include "core/router_settings.hpp"
#include "core/topology_settings.hpp"
#include "core/traffic_settings.hpp"
#include "core/workload_settings.hpp"

namespace weft::network {

enum class Rule { store_and_forward, wormhole, router, cut_through, flow };
enum class RoutingKind { minimal, ecmp, spray, adaptive, valiant, ugal };
enum class Method { fast, plain };
enum class BetweenSizes { evident, uniform, none };

inline constexpr double most_virtual_channels = 64;
/// In a message, or in a buffer.
inline constexpr double most_flits = 1e6;

struct Parameters {
  std::string platform;
  std::string hosts;
  TopologySettings topology;
  RoutingKind routing;
  double ugal_threshold;
  Rule switching;
  std::optional<std::size_t> virtual_channels;
  Bytes message_size;
  std::string message_sizes;
  std::optional<Bytes> size_unit;
  BetweenSizes between_sizes;
  Bytes largest_flit;
  std::optional<std::size_t> buffer_flits;
  RouterSettings router;
  CutThroughSettings cut_through;
  Method detail;
  PerSecond rate;
  std::optional<Ratio> load;
  TrafficSettings traffic;
  WorkloadSettings workload;
  bool lists_channels;
  bool lists_messages;

  static Parameters declare(ParameterReader& read);
  [[nodiscard]] Objections objections() const;
  /// Why the switching rule cannot carry a message of this size.
  [[nodiscard]] Objections size_objections(Bytes size) const;

  /// As the workload, or as its background.
  [[nodiscard]] bool has_traffic() const { return !workload.has_end() || load > 0; }
  [[nodiscard]] bool has_flits() const { return switching == Rule::wormhole || switching == Rule::router; }
  [[nodiscard]] bool has_virtual_channels() const {
    return switching == Rule::router || switching == Rule::cut_through;
  }
  /// Of a message of `message_size`. Under a rule without flits, it is one.
  [[nodiscard]] std::size_t flits() const;
  /// Only a worm of the one size is cut into equal flits. Otherwise the last flit is padded.
  [[nodiscard]] Bytes flit_size() const {
    return pads_flits() ? largest_flit : message_size / static_cast<double>(flits());
  }
  [[nodiscard]] bool pads_flits() const { return switching == Rule::router || (has_flits() && !message_sizes.empty()); }
  /// What a message takes of a link.
  [[nodiscard]] Bytes padded_size() const { return flit_size() * static_cast<double>(flits()); }
};

[[nodiscard]] IdleKeys idle_keys(const Parameters& parameters);

/// With the metrics of all workloads.
[[nodiscard]] Description description();
/// With the metrics and the load of this point's workload.
[[nodiscard]] Description description_at(const Parameters& parameters);

}  // namespace weft::network
