#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <span>
#include <unordered_map>

#include "core/critical_path.hpp"
#include "core/topology_settings.hpp"
#include "workloads/ranks/rank.hpp"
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
/// carries the critical path that has led up to it. An application may run others as its parts, such as collectives.
class Application : public Workload {
 public:
  void start(Network& network, JobId job) final;
  void departed(const Message& message) final;
  void delivered(const Message& message) final;

  /// Nothing more will happen, because it has finished or is stuck.
  [[nodiscard]] bool is_at_rest() const { return pending_ == 0; }
  /// At rest: who waits for whom. Empty if it has finished.
  [[nodiscard]] virtual std::string deadlock() const { return ""; }
  /// In words. Empty if it has none that a user knows of.
  [[nodiscard]] virtual std::string unfinished_parts() const { return ""; }
  /// At rest: what a user should know of how it went.
  [[nodiscard]] virtual std::string remark() const { return ""; }
  /// Whether any of its messages stand for streams of many chunks, so that their own latencies mean nothing.
  [[nodiscard]] bool is_pipelined() const { return is_pipelined_; }

  [[nodiscard]] Seconds origin() const { return origin_; }
  [[nodiscard]] Seconds duration() const { return end_; }
  [[nodiscard]] Seconds completion_time() const { return origin_ + end_; }
  [[nodiscard]] Bytes bytes_sent() const { return bytes_sent_; }
  [[nodiscard]] CriticalPath critical_path() const { return last_path_ + CriticalPath{.computing = origin_}; }
  /// Rows for `details.csv` that are the same in every run that finishes, but for their values.
  [[nodiscard]] virtual std::vector<Detail> measures() const { return critical_path().terms(); }
  [[nodiscard]] virtual std::optional<Seconds> exposed_communication() const { return {}; }
  [[nodiscard]] virtual std::vector<Detail> timeline() const { return timeline_.value().details(); }

  // A part goes by these of the whole.
  std::function<LoneTime(const Message&)> lone_time = [](const Message&) { return LoneTime{}; };
  std::function<void(const Arrival&)> on_arrival;  ///< It may be empty.
  LinkSpeed inside_host{infinity, 0};              ///< At which a rank sends to those on its own host, in turn.
  bool keeps_connections = false;                  ///< Whether the messages between two ranks then share one.

  Seconds delay = 0;            ///< From the start of the network's clock to its own.
  std::uint64_t seed = 0;       ///< Of what it leaves to chance itself.
  std::uint64_t owner = 0;      ///< Parts of different owners share no connection. A part with none has its parent's.
  std::vector<Detail> choices;  ///< Rows for `details.csv` on how it goes about its work.

 protected:
  /// What the ranks know a message, a timer or a part by.
  using Token = std::uint64_t;

  /// `hosts` are by rank. Nothing happens before `origin`, so the run skips that time, and counts its own from there.
  explicit Application(std::vector<NodeId> hosts, Seconds origin = 0, bool is_pipelined = false)
      : hosts_(std::move(hosts)), origin_(origin), is_pipelined_(is_pipelined) {}

  [[nodiscard]] Seconds now() const { return now_; }
  [[nodiscard]] std::vector<NodeId> hosts_of(std::span<const Rank> ranks) const;
  [[nodiscard]] LoneTime alone(Rank from, Rank to, Rail rail) const;

  void send(Rank from, Rank to, Bytes size, Token token, const CriticalPath& path, Via via = {});
  /// For a rank's processor, which is busy meanwhile.
  void compute(Rank rank, Seconds time, Token token, const CriticalPath& path);
  void wake_at(Seconds time, Token token) { set_timer(time, token, no_rank, {.computing = time}); }
  void wake_at_end_of(const CriticalPath& path, Token token) { set_timer(path.length(), token, no_rank, path); }
  /// Its time counts from now, and its ranks are these of ours.
  void start_part(std::unique_ptr<Application> part, std::vector<Rank> ranks, Token token, const CriticalPath& path);
  /// Nothing that happens from now on counts toward the completion time.
  void stop_clock() { is_timed_ = false; }

 private:
  virtual void begin() = 0;
  virtual void has_left(Token /*token*/, const CriticalPath& /*path*/) {}
  virtual void has_arrived(Token /*token*/, const CriticalPath& /*path*/) {}
  virtual void is_due(Token /*token*/, const CriticalPath& /*path*/) {}
  /// The part is at rest, and is destroyed next.
  virtual void has_ended(Token /*token*/, const Application& /*part*/, const CriticalPath& /*path*/) {}
  /// Whether each message stands for a connection of its own.
  [[nodiscard]] virtual bool sends_flows() const { return false; }
  /// What a user knows a message by, if that is not its place in the order of sending.
  [[nodiscard]] virtual std::optional<std::uint64_t> number_of(Token /*token*/) const { return {}; }

  struct Transfer {
    Application* sender;
    Rank from;  // Both are ranks of the whole.
    Rank to;
    Message message;
    Token token;
    CriticalPath path;
    std::uint64_t number = 0;
    Seconds birth = 0;  ///< On the sender's clock.
    LoneTime alone{};
  };
  /// What only the whole keeps.
  struct Exchanges {
    Network* network;
    JobId job;
    std::deque<Transfer> outbox{};
    std::unordered_map<MessageId, Transfer> under_way{};
    std::unordered_map<Rank, Seconds> copying_until{};          ///< On the network's clock.
    std::vector<std::pair<int, int>> computations_and_sends{};  ///< By rank.
    std::uint64_t sent = 0;
  };
  struct Part {
    std::unique_ptr<Application> application;
    Token token;
    CriticalPath path;
  };

  [[nodiscard]] Network& network() const { return *whole_->exchanges_->network; }
  [[nodiscard]] Rank in_whole(Rank rank) const { return parent_ == nullptr ? rank : ranks_in_whole_[rank]; }
  [[nodiscard]] ConnectionId connection_of(const Message& message, std::uint64_t number) const;
  void set_timer(Seconds time, Token token, Rank computing, const CriticalPath& path);
  template <class Action>
  void call_at(Seconds time, std::uint64_t order, Action action);
  void read_clock() { now_ = network().now() - delay; }
  /// One of the things that it waits for has happened. This may destroy a part.
  void count_down();
  void send_next();
  void send_inside_host(Transfer transfer);
  void leave(const Transfer& transfer);
  void arrive(const Transfer& transfer);
  void note_progress(const CriticalPath& path);
  /// Of the whole: so many computations and sends of a rank start (+1) or end (-1).
  void note_activity(Rank rank, int computations, int sends);

  std::vector<NodeId> hosts_;
  Seconds origin_;
  bool is_pipelined_;
  bool is_timed_ = true;
  Application* whole_ = this;
  Application* parent_ = nullptr;
  std::vector<Rank> ranks_in_whole_;
  std::unordered_map<const Application*, Part> parts_;
  std::size_t pending_ = 0;  ///< Its timers, messages and parts.
  std::uint64_t sent_ = 0;
  Bytes bytes_sent_ = 0;
  Seconds now_ = 0;
  Seconds end_ = 0;
  CriticalPath last_path_;
  std::unique_ptr<Exchanges> exchanges_;
  std::optional<Timeline> timeline_;
};

}  // namespace weft
