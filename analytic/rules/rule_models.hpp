#pragma once

#include "analytic/messages/flow_graph.hpp"
#include "analytic/model.hpp"
#include "core/systems/network.hpp"

namespace weft::network {

/// What the models of `network` know of the switching rule of this name. It is registered in the file of its model.
/// A rule without one is only simulated.
struct RuleModels {
  std::string name;
  /// On a platform file: whether a message holds a channel while it waits for the next, so that routes can deadlock.
  bool holds_channels = false;
  /// For `published`. If it is null, a message crosses each link whole.
  Hook<MessageLatency, const Fabric&, FlowGraph&> lone_latency = nullptr;
  /// In place of an M/D/1 queue at each link.
  Hook<Curve, const Fabric&, FlowGraph> published = nullptr;
  /// Whether `refined` knows only messages of one size. Several sizes are then taken as in `MixedMessages`.
  bool takes_one_size = false;
  /// Why `refined` says nothing of this traffic. Empty if it does.
  Hook<std::string, const Traffic&> refusal = nullptr;
  Hook<Curve, const Fabric&, FlowGraph> refined = nullptr;
  Hook<std::string, const Fabric&> caution = nullptr;
  // For workloads that end.
  /// By channel: the share of it that one message's credits can keep busy.
  Hook<std::function<Ratio(const Channel&)>, const Fabric&> credit_shares = nullptr;
  std::string note_under_contention{};
  std::string note{};
};

/// Of a workload that simulates itself. Each gives a curve along its load.
struct WorkloadModels {
  using Model = Hook<Curve, const Fabric&>;

  std::string name;
  Model published;
  Model refined;
};

/// How many virtual channels each class has.
[[nodiscard]] std::map<VcClass, std::uint32_t> vcs_by_class(const Parameters& parameters, const Fabric& fabric);

}  // namespace weft::network
