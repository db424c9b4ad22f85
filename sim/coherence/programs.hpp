#pragma once

#include <cstdint>
#include <cstdio>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "core/random.hpp"
#include "sim/coherence/machine.hpp"

namespace weft::shared_memory {

/// What the processors access.
struct Program {
  /// A processor's next access, called in its actor.
  std::function<Access(NodeId)> next;
  std::function<bool(NodeId)> has_more = [](NodeId) { return true; };
  std::function<void()> access_ended = [] {};
};

[[nodiscard]] Program random_addresses(Machine& machine, Random& random);
/// Sets the caches up anew for every access. They must have one set, with a way for each node.
[[nodiscard]] Program drawn_states(Machine& machine, Protocol& protocol, Random& random);

/// A trace, dealt out by processor into a temporary file, so that each can read on at its own pace in fixed memory.
class SpooledTrace {
 public:
  SpooledTrace(const Parameters& parameters, NodeId nodes);

  [[nodiscard]] Program replay(Machine& machine) const;

 private:
  struct Reference {
    Line line;
    std::uint64_t turn;
    bool is_write;
  };
  struct Block {
    long offset;
    std::size_t size;
  };
  class Replay;

  std::shared_ptr<std::FILE> file_;
  std::vector<std::vector<Block>> blocks_;  ///< By processor.
};

/// Starts an actor for each processor. `ended` gets each access and the private work before it.
void start_processors(Machine& machine, Protocol& protocol, const Program& program, Random& random,
                      const std::function<void(const Access&, Seconds work)>& ended);

}  // namespace weft::shared_memory
