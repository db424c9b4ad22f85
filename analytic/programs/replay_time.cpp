#include "analytic/programs/replay_time.hpp"

#include <deque>

#include "core/timer_queue.hpp"

namespace weft {
namespace {

/// Takes each message's times from a formula.
class ModelledNetwork final : public Network {
 public:
  using Formula = std::function<MessageTimes(const Message&, Seconds now)>;

  ModelledNetwork(Workload& workload, const Formula& times_of) : workload_(&workload), times_of_(&times_of) {}

  [[nodiscard]] Seconds now() const override { return now_; }
  void set_timer(Seconds time, std::uint64_t order, std::function<void()> action) override {
    timers_.add(time, order, std::move(action));
  }
  void soon(std::function<void()> action) override { soon_.push_back(std::move(action)); }

  MessageId send(Message message) override {
    message.id = sent_++;
    const auto [departure, arrival] = (*times_of_)(message, now_);
    notices_.add(departure, 2 * message.id, {message, &Workload::departed});
    notices_.add(arrival, 2 * message.id + 1, {message, &Workload::delivered});
    return message.id;
  }

  void step() {
    const Seconds timer = timers_.empty() ? infinity : now_ + std::max(0.0, timers_.first_time() - now_);
    if (!notices_.empty() && notices_.first_time() <= (soon_.empty() ? timer : now_)) {
      now_ = notices_.first_time();
      const auto [message, tell] = notices_.pop();
      (workload_->*tell)(message);
    } else if (!soon_.empty()) {
      soon_.front()();
      soon_.pop_front();
    } else {
      now_ = timer;
      timers_.pop()();
    }
  }

 private:
  Workload* workload_;
  const Formula* times_of_;
  Seconds now_ = 0;
  MessageId sent_ = 0;
  std::deque<std::function<void()>> soon_;
  TimerQueue<Seconds> timers_;
  TimerQueue<Seconds, std::pair<Message, void (Workload::*)(const Message&)>> notices_;
};

}  // namespace

std::optional<CriticalPath> longest_chain(Application& application,
                                          const std::function<MessageTimes(const Message&, Seconds now)>& times_of) {
  ModelledNetwork network(application, times_of);
  for (application.start(network, 0); !application.is_at_rest();) network.step();
  if (!application.deadlock().empty()) return {};
  return application.critical_path();
}

}  // namespace weft
