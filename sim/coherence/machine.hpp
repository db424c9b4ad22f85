#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <unordered_map>
#include <vector>

#include "sim/coherence/cache.hpp"
#include "sim/coherence/fibres.hpp"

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

/// The nodes' caches and memories, and the fibres between them: what a protocol works on.
class Machine {
 public:
  Machine(Parameters given, const Fabric& network, Engine& engine);
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;
  virtual ~Machine() = default;

  [[nodiscard]] NodeId home_of(Line line) const { return static_cast<NodeId>(line % paths.nodes()); }
  [[nodiscard]] Version in_memory(Line line) const;

  /// Reads or writes the node's own copy, which it must have.
  virtual void perform(const Access& access);
  virtual void invalidate(NodeId node, Line line);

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
  /// Takes note of copies that were put into the caches from outside.
  virtual void adopt(Line /*line*/) {}
  /// The nodes that the directory lists, if there is one.
  [[nodiscard]] virtual std::optional<std::vector<NodeId>> listed(Line /*line*/) const { return {}; }
};

[[nodiscard]] std::unique_ptr<Protocol> snooping_ring(Machine& machine);
[[nodiscard]] std::unique_ptr<Protocol> ring_by_message(Machine& machine);
[[nodiscard]] std::unique_ptr<Protocol> directory_mesh(Machine& machine);

[[nodiscard]] inline std::unique_ptr<Protocol> protocol_for(Machine& machine) {
  if (!machine.parameters.has_token()) return directory_mesh(machine);
  return machine.parameters.detail == Granularity::message ? ring_by_message(machine) : snooping_ring(machine);
}

}  // namespace weft::shared_memory
