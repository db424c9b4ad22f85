#pragma once

#include <deque>
#include <functional>
#include <queue>
#include <unordered_map>

#include "core/critical_path.hpp"
#include "workloads/ranks/timeline.hpp"
#include "workloads/workload.hpp"

namespace weft {

/// What a message would take in an empty fabric. It serves only to tell the causes of the time that it did take.
struct LoneTime {
  Seconds leaving = 0;  ///< Until its last byte has left the host.
  Seconds sending = 0;
  Seconds wire = 0;
};

/// A message that has arrived.
struct Arrival {
  std::uint64_t number;
  Rank from;
  Rank to;
  Message message;
  Seconds start;
  Seconds latency;
};

/// Ranks on hosts, which send, compute and wait for each other from time 0 until they have finished. Every event
/// carries the critical path that has led up to it.
class Application : public Workload {
 public:
  [[nodiscard]] Seconds time_to_next() const final;
  std::optional<Message> bear(MessageId id) final;
  [[nodiscard]] bool waits_for_deliveries() const final { return true; }
  void advance_to(Seconds now) final { now_ = now; }
  void departed(const Message& message) final;
  void delivered(const Message& message) final;

  [[nodiscard]] bool owns(MessageId id) const { return under_way_.contains(id); }
  /// Nothing more will happen, because it has finished or is stuck.
  [[nodiscard]] bool is_at_rest() const { return outbox_.empty() && timers_.empty() && under_way_.empty(); }
  /// At rest: who waits for whom. Empty if it has finished.
  [[nodiscard]] virtual std::string deadlock() const { return ""; }
  /// At rest: what a user should know of how it went.
  [[nodiscard]] virtual std::string remark() const { return ""; }

  [[nodiscard]] Seconds duration() const { return end_; }
  [[nodiscard]] Seconds completion_time() const { return origin_ + end_; }
  [[nodiscard]] CriticalPath critical_path() const { return last_path_ + CriticalPath{.computing = origin_}; }
  [[nodiscard]] const Timeline& timeline() const { return timeline_; }

  std::function<LoneTime(const Message&)> lone_time = [](const Message&) { return LoneTime{}; };
  std::function<void(const Arrival&)> on_arrival;  ///< It may be empty.

 protected:
  /// What the ranks know a message or a timer by.
  using Token = std::uint64_t;

  /// `hosts` are by rank. Nothing happens before `origin`, so the run skips that time, and counts its own from there.
  explicit Application(std::vector<NodeId> hosts, Seconds origin = 0);

  void send(Rank from, Rank to, Bytes size, Token token, const CriticalPath& path);
  /// For a rank's processor, which is busy meanwhile.
  void compute(Rank rank, Seconds time, Token token, const CriticalPath& path);
  void wake_at(Seconds time, Token token);

 private:
  virtual void start() = 0;
  virtual void has_left(Token token, const CriticalPath& path) = 0;
  virtual void has_arrived(Token token, const CriticalPath& path) = 0;
  virtual void is_due(Token /*token*/, const CriticalPath& /*path*/) {}
  /// What a user knows a message by, if that is not its place in the order of sending.
  [[nodiscard]] virtual std::optional<std::uint64_t> number_of(Token /*token*/) const { return {}; }

  struct Transfer {
    Rank from;
    Rank to;
    Bytes size;
    Token token;
    CriticalPath path;
    std::uint64_t number = 0;
    MessageId id = 0;
    Seconds birth = 0;
    LoneTime alone{};
  };
  struct Timer {
    Seconds time;
    Token token;
    Rank computing;
    CriticalPath path;

    bool operator<(const Timer& other) const { return std::pair(time, token) > std::pair(other.time, other.token); }
  };

  void run_timer();
  void leave(const Transfer& transfer);
  void arrive(const Transfer& transfer);
  void note_progress(const CriticalPath& path);

  std::vector<NodeId> hosts_;
  Seconds origin_;
  std::uint64_t sent_ = 0;
  std::deque<Transfer> outbox_;
  std::unordered_map<MessageId, Transfer> under_way_;
  std::priority_queue<Timer> timers_;
  bool has_started_ = false;
  Seconds now_ = 0;
  Seconds end_ = 0;
  CriticalPath last_path_;
  Timeline timeline_;
};

}  // namespace weft
