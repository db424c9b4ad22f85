#pragma once

#include "core/description.hpp"
#include "core/parameter.hpp"
#include "core/router_settings.hpp"
#include "core/topology_settings.hpp"
#include "core/traffic_settings.hpp"

namespace weft::network {

enum class Rule { store_and_forward, wormhole, router };
enum class RoutingKind { minimal, ecmp, spray, adaptive, valiant, ugal };
enum class Method { fast, plain };

inline constexpr double most_virtual_channels = 64;

struct Parameters {
  std::string platform;
  std::string hosts;
  TopologySettings topology;
  RoutingKind routing;
  double ugal_threshold;
  Rule switching;
  std::optional<std::size_t> virtual_channels;
  Bytes message_size;
  Bytes largest_flit;
  std::size_t buffer_flits;
  RouterSettings router;
  Method detail;
  PerSecond rate;
  std::optional<Ratio> load;
  TrafficSettings traffic;

  static Parameters declare(ParameterReader& read);
  [[nodiscard]] Objections objections() const;

  /// Under store-and-forward a message is one flit.
  [[nodiscard]] std::size_t flits() const;
  /// A router's flits have one size, so it pads the last.
  [[nodiscard]] Bytes flit_size() const {
    return switching == Rule::router ? largest_flit : message_size / static_cast<double>(flits());
  }
  /// What a message takes of a link.
  [[nodiscard]] Bytes padded_size() const { return flit_size() * static_cast<double>(flits()); }
};

[[nodiscard]] Description description();

}  // namespace weft::network
