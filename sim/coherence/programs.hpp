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
  /// A processor's next access.
  std::function<Access(NodeId)> next;
  std::function<bool(NodeId)> has_more = [](NodeId) { return true; };
  std::function<void()> access_ended = [] {};
  bool takes_turns = false;  ///< Then `next` may wait, and so needs an actor.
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

}  // namespace weft::shared_memory
