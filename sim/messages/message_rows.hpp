#pragma once

#include <map>
#include <ostream>
#include <unordered_map>

#include "core/csv.hpp"
#include "sim/messages/empty_fabric.hpp"
#include "sim/messages/scheduler.hpp"
#include "workloads/ranks/application.hpp"

namespace weft {

/// Writes the rows of `messages.csv`, without their point, as the messages of job 0 arrive, or else are acknowledged.
class MessageRows {
 public:
  /// The switching rule must outlive it.
  MessageRows(std::ostream& out, const Timing& timing, const SwitchingRule& rule, Switching& switching);
  MessageRows(const MessageRows&) = delete;
  MessageRows& operator=(const MessageRows&) = delete;
  ~MessageRows() { switching_->on_acknowledged = nullptr; }

  void add(const Arrival& arrival, const std::string& source, const std::string& destination);
  /// After the run: lets the last acknowledgements come back.
  void finish();

 private:
  struct Row {
    Cells cells{};  ///< Empty until it has arrived.
    Seconds start = 0;
    std::optional<Seconds> until_acknowledged{};
  };

  void write_if_whole(MessageId id);

  std::ostream* out_;
  TickScale scale_;
  EmptyFabric empty_;
  Switching* switching_;
  std::map<MessageId, Row> waiting_;
  std::size_t unacknowledged_ = 0;  ///< Of those.
};

/// Lists the messages of endless traffic, and passes all on to another observer.
class TrafficLister final : public MessageObserver {
 public:
  TrafficLister(MessageObserver& next, MessageRows& rows, TickScale scale)
      : next_(&next), rows_(&rows), scale_(scale) {}

  void born(const Message& message, Seconds gap, Ticks now) override;
  void delivered(const Delivery& delivery) override;
  [[nodiscard]] std::uint64_t under_way() const override { return next_->under_way(); }
  [[nodiscard]] bool done() const override { return next_->done(); }

 private:
  MessageObserver* next_;
  MessageRows* rows_;
  TickScale scale_;
  Seconds now_ = 0;
  std::unordered_map<MessageId, Seconds> births_;
};

}  // namespace weft
