#pragma once

#include "analytic/messages/traffic_models.hpp"
#include "workloads/message_mix.hpp"

namespace weft::network {

/// Open traffic of several sizes in several virtual networks, by the switching rule's model of one size in one.
/// docs/theory/closed-loops.md has the derivation.
class MixedMessages {
 public:
  /// The fabric has its virtual channels. The traffic counts messages of the mean size.
  MixedMessages(const Parameters& parameters, const Fabric& fabric, Traffic traffic, const MessageMix& mix);

  /// Why the rule's model says nothing. If it is not empty, nothing else may be asked.
  [[nodiscard]] const std::string& refusal() const { return refusal_; }
  [[nodiscard]] PerSecond limit() const { return limit_; }
  /// How busy the busiest link is there.
  [[nodiscard]] Ratio efficiency() const { return efficiency_; }

  /// Of the mean message. Both are infinite past the limit.
  struct Waits {
    Seconds source;
    Seconds on_the_way;

    [[nodiscard]] Seconds total() const { return source + on_the_way; }
  };
  [[nodiscard]] Waits waits(PerSecond rate) const;

 private:
  /// One of the models of one size between which the mix lies.
  struct Part {
    Ratio weight;
    Curve curve;
    Seconds lone;
    PerSecond limit;
    Ratio weight_of_bursts;
    double gain_at_light_load = 0;  ///< Of its weight.
  };

  void add_part(Ratio weight, const Curve& curve, PerSecond capacity);

  /// At one of the shares of the limit between which `waits` interpolates.
  const Waits& waits_at(std::size_t step) const;

  bool has_bursts_;
  std::vector<Part> parts_;
  mutable std::map<std::size_t, Waits> known_;
  std::string refusal_;
  double wait_scale_ = 1;
  PerSecond limit_ = 0;
  Ratio efficiency_ = 0;
};

/// `refined_traffic`, or `MixedMessages` where sizes vary and the rule's own model takes one size.
[[nodiscard]] Curve refined_with_sizes(const Parameters& parameters, const Fabric& fabric, const Traffic& given);

/// The mean latency of a message of this size that meets no other. The parameters are for the workload's sizes.
[[nodiscard]] Seconds lone_latency(TrafficModel model, Parameters parameters, const Fabric& fabric,
                                   const Traffic& traffic, Bytes size);

}  // namespace weft::network
