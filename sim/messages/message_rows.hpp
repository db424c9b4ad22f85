#pragma once

#include <ostream>
#include <unordered_map>

#include "sim/messages/empty_fabric.hpp"
#include "sim/messages/scheduler.hpp"
#include "workloads/ranks/application.hpp"

namespace weft {

/// Writes the rows of `messages.csv`, without their point, as the messages arrive.
class MessageRows {
 public:
  MessageRows(std::ostream& out, const Timing& timing, const SwitchingRule& rule)
      : out_(&out), scale_(timing.scale), empty_(timing, rule) {}

  void add(const Arrival& arrival, const std::string& source, const std::string& destination);

 private:
  std::ostream* out_;
  TickScale scale_;
  EmptyFabric empty_;
};

/// Lists the messages of endless traffic, and passes all on to another observer.
class TrafficLister final : public MessageObserver {
 public:
  TrafficLister(MessageObserver& next, MessageRows rows, TickScale scale)
      : next_(&next), rows_(std::move(rows)), scale_(scale) {}

  void born(const Message& message, Seconds gap, Ticks now) override;
  void delivered(const Delivery& delivery) override;
  [[nodiscard]] std::uint64_t under_way() const override { return next_->under_way(); }
  [[nodiscard]] bool done() const override { return next_->done(); }

 private:
  MessageObserver* next_;
  MessageRows rows_;
  TickScale scale_;
  Seconds now_ = 0;
  std::unordered_map<MessageId, Seconds> births_;
};

}  // namespace weft
