#pragma once

#include <numeric>
#include <optional>
#include <vector>

#include "core/message.hpp"
#include "core/partition.hpp"
#include "core/traffic_settings.hpp"
#include "workloads/message_sizes.hpp"
#include "workloads/traffic_matrix.hpp"

namespace weft {

/// Who sends to whom, in multiples of the scenario's `rate`. Senders are numbered cluster by cluster.
/// What they send is spread evenly, or goes by single streams, or both.
struct Traffic {
  struct Bursts {
    double messages;  ///< In one burst, on average.
    Ratio duty;
  };

  std::vector<double> speeds;  ///< By cluster: what each of its senders spreads.
  Partition clusters;
  /// By cluster: what goes to its other senders alike. The rest goes to all outside alike.
  std::vector<Ratio> inside_shares;
  std::vector<Stream> streams{};
  std::optional<Bursts> bursts{};
  /// If there are none, all messages have the usual size.
  std::optional<MessageSizes> sizes{};
  // Only on named topologies.
  bool to_self = false;          ///< The own cluster includes the sender.
  bool to_next_cluster = false;  ///< The next cluster takes the place of the own.

  /// Every sender addresses all the others alike.
  [[nodiscard]] static Traffic uniform(std::vector<double> speeds, Partition clusters);
  [[nodiscard]] static Traffic uniform(const std::vector<double>& speeds, std::size_t cluster_size) {
    return uniform(speeds, Partition(speeds.size(), cluster_size));
  }

  /// Evenly spread traffic under the user's pattern, which is between nodes: a sender addresses the one that has its
  /// own place in the other node. `names` are the nodes', for a matrix. Refuses a pattern under which none sends.
  [[nodiscard]] Traffic shaped_by(const TrafficSettings& settings, std::size_t senders_per_node = 1,
                                  const std::vector<std::string>& names = {}, const HostLayout& layout = {}) const;

  [[nodiscard]] NodeId senders() const { return clusters.nodes(); }
  [[nodiscard]] double speed_of(NodeId sender) const { return speeds[clusters.cluster_of(sender)]; }
  /// By cluster: what all its senders spread, over the first cluster's size.
  [[nodiscard]] std::vector<double> cluster_weights() const;
  [[nodiscard]] double total() const;
  /// Of traffic that spreads nothing outside of clusters.
  [[nodiscard]] Demand demand() const;
};

}  // namespace weft
