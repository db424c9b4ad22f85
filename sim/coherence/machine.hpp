#pragma once

#include <memory>
#include <optional>
#include <unordered_map>
#include <vector>

#include "sim/coherence/cache.hpp"
#include "sim/coherence/fibres.hpp"

namespace weft::shared_memory {

/// One shared access, and what it has met so far.
struct Access {
  NodeId node = 0;
  Line line = 0;
  bool is_write = false;
  bool missed = false;
  bool upgraded = false;
  bool blocked = false;
  ActivityTimes times{};
  Instant charged_until{};
};

/// The nodes' caches and memories, and the fibres between them: what a protocol works on.
class Machine {
 public:
  Machine(Parameters given, const Fabric& fabric, Engine& engine);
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
  void spend(Access& access, Activity activity, Seconds time) {
    agenda.sleep(time);
    access.times[activity] += time;
    access.charged_until = agenda.now();
  }

  const Parameters parameters;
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
[[nodiscard]] std::unique_ptr<Protocol> directory_mesh(Machine& machine);

[[nodiscard]] inline std::unique_ptr<Protocol> protocol_for(Machine& machine) {
  return machine.parameters.has_token() ? snooping_ring(machine) : directory_mesh(machine);
}

}  // namespace weft::shared_memory
