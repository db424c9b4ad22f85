#pragma once

#include "core/random.hpp"
#include "sim/events/disturbances.hpp"
#include "sim/events/throughput.hpp"
#include "sim/messages/scheduler.hpp"

namespace weft {

/// Plays the events of one run on its scheduler, and tells the switching rule of each change.
class EventRun {
 public:
  /// The workload's own clock reads `origin` when the scheduler's reads `lead`. The first three must outlive it.
  EventRun(const Disturbances& disturbances, Scheduler& scheduler, const Timing& timing, Seconds origin, Seconds lead);
  EventRun(const EventRun&) = delete;
  EventRun& operator=(const EventRun&) = delete;
  ~EventRun() = default;

  /// "a and b are down"
  [[nodiscard]] std::string outages() const;
  /// The throughput up to now.
  [[nodiscard]] std::vector<Detail> series() const;

 private:
  /// Takes the workload's time. Does nothing if that is beyond the clock.
  bool at(Seconds time, std::function<void()> action);
  /// The same for what may bring a link or a route back.
  void expect(Seconds time, std::function<void()> action);
  void play_listed(std::size_t first);
  void draw_failure(Seconds after);
  void set_share(std::size_t element, Ratio share);
  void announce(Seconds time);

  const Disturbances* disturbances_;
  Scheduler* scheduler_;
  const Timing* timing_;
  Seconds origin_;
  Seconds lead_;
  Random random_;
  std::vector<Ratio> shares_;  ///< By element.
  std::multimap<ChannelId, std::size_t> elements_on_;
  LinkState state_;
  Route down_;  ///< As the routes will next know it.
  std::size_t changes_ = 0;
  Throughput throughput_;
};

}  // namespace weft
