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

  [[nodiscard]] Seconds completion_time() const { return end_; }
  [[nodiscard]] const CriticalPath& critical_path() const { return last_path_; }
  [[nodiscard]] const Timeline& timeline() const { return timeline_; }

  std::function<LoneTime(const Message&)> lone_time = [](const Message&) { return LoneTime{}; };

 protected:
  /// What the ranks know a message or a timer by.
  using Token = std::uint64_t;

  /// `hosts` are by rank.
  explicit Application(std::vector<NodeId> hosts);

  void send(Rank from, Rank to, Bytes size, Token token, const CriticalPath& path);
  /// For a rank's processor, which is busy meanwhile.
  void compute(Rank rank, Seconds time, Token token, const CriticalPath& path);
  void wake_at(Seconds time, Token token);

 private:
  virtual void start() = 0;
  virtual void has_left(Token token, const CriticalPath& path) = 0;
  virtual void has_arrived(Token token, const CriticalPath& path) = 0;
  virtual void is_due(Token /*token*/, const CriticalPath& /*path*/) {}

  struct Transfer {
    Rank from;
    Rank to;
    Bytes size;
    Token token;
    CriticalPath path;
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
