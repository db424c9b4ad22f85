#pragma once

#include "core/description.hpp"
#include "core/parameter.hpp"
#include "core/traffic_settings.hpp"

namespace weft::network {

enum class Rule { store_and_forward, wormhole };

struct Parameters {
  std::string hosts;
  Rule switching;
  Bytes message_size;
  Bytes largest_flit;
  std::size_t buffer_flits;
  PerSecond rate;
  TrafficSettings traffic;

  static Parameters declare(ParameterReader& read);
  [[nodiscard]] Objections objections() const;

  /// Under store-and-forward a message is one flit.
  [[nodiscard]] std::size_t flits() const;
  [[nodiscard]] Bytes flit_size() const { return message_size / static_cast<double>(flits()); }
};

[[nodiscard]] Description description();

}  // namespace weft::network
