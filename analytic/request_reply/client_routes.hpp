#pragma once

#include "analytic/theory/mean_values.hpp"
#include "platforms/fabric.hpp"
#include "workloads/request_reply/request_keys.hpp"

namespace weft::network {

/// Each host that makes requests is a class. The stations are the channels, and then each host's service if that has a
/// queue. A class's delay is the time of its request and reply on the wires and at their slowest channels.
struct ClientRoutes {
  /// Of a large fabric it takes a sample of each host's destinations.
  ClientRoutes(const Parameters& parameters, const Fabric& fabric, const Traffic& requests, const RequestKeys& keys);

  QueueingNetwork network;
  std::vector<double> weights;  ///< By class: its share of the `rate`.
};

}  // namespace weft::network
