#pragma once

#include <cstdint>
#include <queue>

#include <boost/random/discrete_distribution.hpp>

#include "core/random.hpp"
#include "workloads/traffic.hpp"
#include "workloads/workload.hpp"

namespace weft {

/// All senders of a traffic pattern as one stream of births, which never waits.
class Sources {
 public:
  /// With a `cycle`, steady senders toss a coin once in each (Bernoulli arrivals). Without, they are Poisson streams.
  Sources(Traffic traffic, PerSecond rate, Bytes message_size, std::uint64_t seed, Seconds cycle = 0);

  /// From the last birth.
  [[nodiscard]] Seconds time_to_next() const { return next_.gap; }
  Message next_message();
  /// Of one more message from this sender.
  NodeId destination_of(NodeId from);
  /// All that it sends, in multiples of the rate.
  [[nodiscard]] double weight_of(NodeId sender) const { return weights_[sender]; }

 private:
  struct Birth {
    Seconds gap;  ///< Since the last birth anywhere.
    NodeId from;
    NodeId to;
  };
  using Due = std::pair<double, NodeId>;  ///< In seconds for bursts, and else in cycles.

  Birth draw();
  Birth draw_by_sender();
  /// From one message of a bursty sender to its next.
  Seconds pause_of(NodeId sender, bool is_on);
  double cycles_to_next(NodeId sender);

  Traffic traffic_;  ///< With its streams by sender, and each sender's weights summed up.
  PerSecond rate_;
  Seconds mean_gap_;
  std::vector<std::size_t> first_streams_;               ///< By sender.
  std::vector<double> weights_;                          ///< By sender: all that it sends.
  boost::random::discrete_distribution<NodeId> origin_;  ///< Of senders if there are streams, and else of clusters.
  std::priority_queue<Due, std::vector<Due>, std::greater<>> due_;  ///< Each sender's next message.
  double now_ = 0;
  Seconds cycle_;
  Random random_;
  Bytes message_size_;
  Birth next_{};
};

/// Such a stream beside other workloads. At one instant it sends after them.
class Background final : public Workload {
 public:
  explicit Background(Sources sources) : sources_(std::move(sources)) {}

  void start(Network& network, JobId job) override {
    network.set_timer(due_ += sources_.time_to_next(), ~std::uint64_t{0}, [this, &network, job] {
      Message message = sources_.next_message();
      message.job = job;
      network.send(message);
      start(network, job);
    });
  }

 private:
  Sources sources_;
  Seconds due_ = 0;
};

}  // namespace weft
