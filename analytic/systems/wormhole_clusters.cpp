#include "analytic/systems/wormhole_clusters.hpp"

#include <map>

#include "analytic/messages/tree_distances.hpp"
#include "analytic/rules/wormhole_model.hpp"
#include "analytic/theory/queueing.hpp"
#include "platforms/systems/wormhole_clusters.hpp"
#include "workloads/systems/wormhole_clusters.hpp"

namespace weft::wormhole_clusters {
namespace {

constexpr const char* store = "concentrator";

/// Javadi et al.'s formulas for one of the networks.
class Network {
 public:
  Network(const Parameters& parameters, const NetworkSpeeds& speeds)
      : flits_(static_cast<double>(parameters.message_flits)),
        node_hop_(speeds.node_link_latency() + parameters.flit_size / speeds.bandwidth),
        switch_hop_(speeds.switch_latency + parameters.flit_size / speeds.bandwidth) {}

  [[nodiscard]] Seconds message_time() const { return flits_ * switch_hop_; }

  /// Eqs. 15 and 16: the first channel's holding time, from the last stage backwards.
  template <class RateAtStage>
  [[nodiscard]] LatencyTerms holding(std::size_t stages, RateAtStage channel_rate) const {
    Seconds waits = 0;
    Seconds service = flits_ * node_hop_;
    for (std::size_t stage = stages - 1; stage > 0; --stage) {
      waits += channel_rate(stage) * service * service / 2;
      service = message_time() + waits;
    }
    return {.blocking = waits, .transfer = stages == 1 ? flits_ * node_hop_ : message_time()};
  }

  /// Eqs. 17 to 22: adds the wait at the source and the way of the last flit.
  [[nodiscard]] LatencyTerms latency(LatencyTerms holding, PerSecond source_rate, double links) const {
    // Eq. 19: the spread of the holding time is taken from its distance to the minimum.
    holding.source_wait = mg1_wait(source_rate, {holding.total(), holding.total() - flits_ * node_hop_});
    holding.transfer += (links - 2) * switch_hop_ + node_hop_;
    return holding;
  }

 private:
  double flits_;
  Seconds node_hop_;
  Seconds switch_hop_;
};

class Published {
 public:
  explicit Published(const Parameters& parameters)
      : inner_(parameters, parameters.inner),
        outer_(parameters, parameters.outer),
        local_(parameters.shape.arity(), parameters.shape.levels),
        global_(parameters.shape.arity(), parameters.shape.global_levels()),
        cluster_size_(static_cast<double>(parameters.shape.full_size())),
        clusters_(static_cast<double>(parameters.shape.clusters)),
        leaving_((clusters_ - 1) * cluster_size_ / (clusters_ * cluster_size_ - 1)) {
    for (const double speed : parameters.cluster_speeds()) {
      ++clusters_by_speed_[speed];
      total_speed_ += speed;
    }
  }

  /// Eqs. 26, 31 and 32.
  Prediction operator()(PerSecond rate) const {
    MessageLatency latency{.internal_share = 1 - leaving_};
    for (const auto& [speed, count] : clusters_by_speed_) {
      const Ratio weight = count * speed / total_speed_;
      latency.internal.add(weight, inside(rate * speed));
      for (const auto& [other_speed, other_count] : clusters_by_speed_) {
        const double others = other_speed == speed ? other_count - 1 : other_count;
        if (others > 0)
          latency.external.add(weight * others / (clusters_ - 1), outside(rate * speed, rate * other_speed));
      }
    }
    return latency.prediction(store);
  }

 private:
  [[nodiscard]] static PerSecond channel_rate(PerSecond source_rate, const TreeDistances& tree) {
    return source_rate * tree.mean_links / (4 * static_cast<double>(tree.shares.size()));
  }

  [[nodiscard]] LatencyTerms inside(PerSecond node_rate) const {
    const PerSecond source_rate = (1 - leaving_) * node_rate;
    LatencyTerms holding;
    for (std::size_t j = 1; j <= local_.shares.size(); ++j)
      holding.add(local_.shares[j - 1],
                  inner_.holding(2 * j - 1, [&](std::size_t) { return channel_rate(source_rate, local_); }));
    return inner_.latency(holding, source_rate, local_.mean_links);
  }

  /// Eqs. 23 to 30.
  [[nodiscard]] LatencyTerms outside(PerSecond node_rate, PerSecond other_node_rate) const {
    const PerSecond source_rate = leaving_ * (node_rate + other_node_rate);
    const PerSecond gateway_rate = cluster_size_ * leaving_ * node_rate;
    LatencyTerms holding;
    for (std::size_t j = 1; j <= local_.shares.size(); ++j) {
      for (std::size_t h = 1; h <= global_.shares.size(); ++h) {
        const auto rate_at = [&](std::size_t stage) {
          return j <= stage && stage < j + 2 * h - 1 ? channel_rate(gateway_rate, global_)
                                                     : channel_rate(source_rate, local_);
        };
        holding.add(local_.shares[j - 1] * global_.shares[h - 1], outer_.holding(2 * (j + h) - 1, rate_at));
      }
    }
    LatencyTerms latency = outer_.latency(holding, source_rate, local_.mean_links + global_.mean_links);
    latency.store_wait = 2 * md1_wait(gateway_rate, outer_.message_time());
    return latency;
  }

  Network inner_;
  Network outer_;
  TreeDistances local_;
  TreeDistances global_;
  double cluster_size_;
  double clusters_;
  Ratio leaving_;
  std::map<double, double> clusters_by_speed_;
  double total_speed_ = 0;
};

Curve published(const Parameters& parameters, const Fabric& /*fabric*/) {
  return parameters.shape.sizes.empty() ? Published(parameters) : no_prediction(only_full_trees);
}

Curve refined(const Parameters& parameters, const Fabric& fabric) {
  const Traffic load = traffic(parameters);
  return wormhole_model(FlowGraph(fabric, turns_of(parameters, fabric), &load),
                        {parameters.message_flits, parameters.flit_size, parameters.buffer_flits}, store);
}

}  // namespace

Turns turns_of(const Parameters& parameters, const Fabric& fabric) {
  const Traffic load = traffic(parameters);
  Turns turns;
  add_tree_turns(turns, ClusterTrees(parameters.shape), load);
  add_stream_turns(turns, fabric, load);
  return turns;
}

std::vector<Model<Parameters>> models() {
  return {{"published", "The paper's formulas, as printed", published},
          {"refined", "Follows the real routes, and lets a blocked header hold the channels behind it", refined}};
}

}  // namespace weft::wormhole_clusters
