#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <unordered_map>
#include <vector>

#include "sim/coherence/fibres.hpp"
#include "sim/coherence/interconnect.hpp"
#include "sim/coherence/protocol_tables.hpp"

namespace weft::shared_memory {

/// One shared access, with what has happened to it so far and where its time went.
struct Access {
  NodeId node = 0;
  Line line = 0;
  bool is_write = false;
  bool missed = false;
  bool upgraded = false;
  bool blocked = false;
  ActivityTimes times{};
  Instant charged_until{};  ///< `times` covers the access up to this instant.
};

/// The nodes' caches and memories, and the fibres or the fabric between them: what a protocol works on.
class Machine {
 public:
  Machine(Parameters given, const Fabric& network, Engine& engine, std::uint64_t seed = 0);
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;
  virtual ~Machine() = default;

  [[nodiscard]] NodeId home_of(Line line) const { return static_cast<NodeId>(line % paths.nodes()); }
  [[nodiscard]] Version in_memory(Line line) const;

  /// Whether the node's own copy serves the access.
  [[nodiscard]] bool hits(const Access& access);
  [[nodiscard]] bool is_dirty(const Copy& copy) const {
    return cache_rules(copy.state, Event::eviction).action == Action::write_back;
  }
  /// Takes the copy to its next state, and returns what its cache must do.
  Action apply(Copy& copy, Event event) const {
    const auto& row = cache_rules(copy.state, event);
    copy.state = row.next;
    return row.action;
  }
  /// Puts the line of a miss into the node's cache. Returns the copy that had to make room.
  std::optional<Copy> fill(const Access& access, Version version, bool is_alone);

  /// Reads or writes the node's own copy, which it must have.
  virtual void perform(const Access& access);
  /// Does nothing if the node has no copy. Returns what its cache must do.
  virtual Action snoop(NodeId node, Line line, Event event);

  /// Runs the agenda.
  void run() { agenda.run(hosts.front()); }
  /// Leaves what has been sent so far out of `utilisations`.
  void restart();
  [[nodiscard]] std::vector<Detail> utilisations() const;

  /// Books the time since the last booking under `activity`.
  void charge(Access& access, Activity activity) const {
    access.times[activity] += agenda.now() - std::exchange(access.charged_until, agenda.now());
  }
  /// For the processor's actor: sleeps for `time`, and books it under `activity`.
  void spend(Access& access, Activity activity, Seconds time) {
    agenda.sleep(time);
    access.times[activity] += time;
    access.charged_until = agenda.now();
  }

  const Parameters parameters;
  const Fabric* fabric;
  const LightPaths paths;
  const std::vector<std::string> hosts;
  Agenda agenda;
  Fibres fibres;
  std::optional<Interconnect> interconnect;  ///< In place of the fibres.
  CacheTable cache_rules = cache_table(parameters.protocol);
  HomeTable home_rules = home_table(parameters.protocol);
  std::vector<Cache> caches;
  std::unordered_map<Line, Version> memory;
  std::uint64_t invalidations = 0;
  std::uint64_t dirty_evictions = 0;
  std::uint64_t dirty_fetches = 0;
};

/// What keeps the caches coherent.
class Protocol {
 public:
  Protocol() = default;
  Protocol(const Protocol&) = delete;
  Protocol& operator=(const Protocol&) = delete;
  virtual ~Protocol() = default;

  /// Runs in the processor's actor, and returns when the access has ended.
  virtual void serve(Access& access) = 0;
  /// Whether a processor can do without an actor, by `start`.
  [[nodiscard]] virtual bool can_start() const { return false; }
  /// Serves an access whose cache has been looked up, and calls `ended` when it has.
  virtual void start(Access& /*access*/, const std::function<void()>& /*ended*/) {}
  /// Takes note of copies that were put into the caches from outside.
  virtual void adopt(Line /*line*/) {}
  /// The nodes that the directory lists, if there is one.
  [[nodiscard]] virtual std::optional<std::vector<NodeId>> listed(Line /*line*/) const { return {}; }
};

[[nodiscard]] std::unique_ptr<Protocol> snooping_ring(Machine& machine);
[[nodiscard]] std::unique_ptr<Protocol> ring_by_message(Machine& machine);
[[nodiscard]] std::unique_ptr<Protocol> directory(Machine& machine);

[[nodiscard]] inline std::unique_ptr<Protocol> protocol_for(Machine& machine) {
  if (!machine.parameters.has_token()) return directory(machine);
  return machine.parameters.detail == Granularity::message ? ring_by_message(machine) : snooping_ring(machine);
}

}  // namespace weft::shared_memory
