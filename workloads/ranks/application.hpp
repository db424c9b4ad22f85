#pragma once

#include <deque>
#include <functional>
#include <unordered_map>

#include "core/critical_path.hpp"
#include "core/topology_settings.hpp"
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
  bool is_inside_host = false;
};

/// What a sender may say of a message's path.
struct Via {
  Rail rail = own_nic;
  ConnectionId connection = no_connection;
};

/// Ranks on hosts, which send, compute and wait for each other from time 0 until they have finished. Every event
/// carries the critical path that has led up to it.
class Application : public Workload {
 public:
  void start(Network& network, JobId job) final;
  void departed(const Message& message) final;
  void delivered(const Message& message) final;

  /// Nothing more will happen, because it has finished or is stuck.
  [[nodiscard]] bool is_at_rest() const { return outbox_.empty() && timers_ == 0 && under_way_.empty(); }
  /// At rest: who waits for whom. Empty if it has finished.
  [[nodiscard]] virtual std::string deadlock() const { return ""; }
  /// At rest: what a user should know of how it went.
  [[nodiscard]] virtual std::string remark() const { return ""; }
  /// Whether its messages stand for streams of many chunks, so that their own latencies mean nothing.
  [[nodiscard]] virtual bool is_pipelined() const { return false; }

  [[nodiscard]] Seconds duration() const { return end_; }
  [[nodiscard]] Seconds completion_time() const { return origin_ + end_; }
  [[nodiscard]] CriticalPath critical_path() const { return last_path_ + CriticalPath{.computing = origin_}; }
  [[nodiscard]] const Timeline& timeline() const { return timeline_; }

  std::function<LoneTime(const Message&)> lone_time = [](const Message&) { return LoneTime{}; };
  std::function<void(const Arrival&)> on_arrival;  ///< It may be empty.
  Seconds delay = 0;                               ///< From the start of the network's clock to its own.
  LinkSpeed inside_host{infinity, 0};              ///< At which a rank sends to those on its own host, in turn.
  bool keeps_connections = false;                  ///< Whether the messages between two ranks then share one.
  std::vector<Detail> choices;                     ///< Rows for `details.csv` on how it goes about its work.

 protected:
  /// What the ranks know a message or a timer by.
  using Token = std::uint64_t;

  /// `hosts` are by rank. Nothing happens before `origin`, so the run skips that time, and counts its own from there.
  explicit Application(std::vector<NodeId> hosts, Seconds origin = 0);

  void send(Rank from, Rank to, Bytes size, Token token, const CriticalPath& path, Via via = {});
  /// For a rank's processor, which is busy meanwhile.
  void compute(Rank rank, Seconds time, Token token, const CriticalPath& path);
  void wake_at(Seconds time, Token token) { set_timer(time, token, no_rank, {.computing = time}); }
  void wake_at_end_of(const CriticalPath& path, Token token) { set_timer(path.length(), token, no_rank, path); }

 private:
  virtual void begin() = 0;
  virtual void has_left(Token token, const CriticalPath& path) = 0;
  virtual void has_arrived(Token token, const CriticalPath& path) = 0;
  virtual void is_due(Token /*token*/, const CriticalPath& /*path*/) {}
  /// Whether each message stands for a connection of its own.
  [[nodiscard]] virtual bool sends_flows() const { return false; }
  /// What a user knows a message by, if that is not its place in the order of sending.
  [[nodiscard]] virtual std::optional<std::uint64_t> number_of(Token /*token*/) const { return {}; }

  struct Transfer {
    Rank from;
    Rank to;
    Message message;
    Token token;
    CriticalPath path;
    std::uint64_t number = 0;
    Seconds birth = 0;
    LoneTime alone{};
  };

  void set_timer(Seconds time, Token token, Rank computing, const CriticalPath& path);
  void call_at(Seconds time, std::uint64_t order, std::function<void()> action);
  void read_clock() { now_ = network_->now() - delay; }
  void send_next();
  void send_inside_host(Transfer transfer);
  void leave(const Transfer& transfer);
  void arrive(const Transfer& transfer);
  void note_progress(const CriticalPath& path);

  std::vector<NodeId> hosts_;
  Seconds origin_;
  std::uint64_t sent_ = 0;
  std::deque<Transfer> outbox_;
  std::unordered_map<MessageId, Transfer> under_way_;
  std::unordered_map<Rank, Seconds> copying_until_;
  Network* network_ = nullptr;
  JobId job_ = 0;
  std::size_t timers_ = 0;  ///< That are set.
  Seconds now_ = 0;
  Seconds end_ = 0;
  CriticalPath last_path_;
  Timeline timeline_;
};

}  // namespace weft
