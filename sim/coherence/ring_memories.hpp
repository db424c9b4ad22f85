#pragma once

#include <functional>
#include <unordered_map>
#include <vector>

#include "sim/coherence/ring_hops.hpp"

namespace weft::shared_memory {

/// Each node's own memory, and the lines that travel to and from it, for `detail: message`.
class RingMemories {
 public:
  /// What a miss asks of a memory.
  struct Read {
    Access* access = nullptr;
    /// The last write-back that any node has sent. It may still be on its way, and the read then waits for it.
    Version newest = 0;
    /// Called when the line is at the node that missed.
    std::function<void(Version)> delivered{};
  };

  RingMemories(Machine& machine, RingHops& hops);

  /// The node whose memory serves this access: the line's home, or under `ring-uma` its own.
  [[nodiscard]] NodeId memory_for(const Access& access) const;
  /// The last version of a line that a node has written back, or 0.
  [[nodiscard]] Version written_back(NodeId node, Line line) const;

  /// Starts a read whose request has come to its memory.
  void read(const Read& read);
  /// Writes an evicted line back in the background.
  void evict(NodeId node, const Copy& victim);
  /// Writes a recalled line back. The read starts when the line has come to its memory.
  void write_back(NodeId owner, Version version, const Read& read);
  /// The owner sends the line straight to the node that missed.
  void supply(NodeId owner, Version version, const Read& read);

 private:
  using Versions = std::unordered_map<Line, Version>;

  struct Memory {
    Versions lines;
    Versions written_back;
    std::vector<Read> waiting;
  };

  /// Takes a line from `from` to `to`, and stores it there. Under `ring-uma` all nodes on the way store it too.
  void spread(NodeId from, NodeId to, const Copy& copy, const RingHops::Arrival& arrival);
  void store(NodeId node, const Copy& copy);
  void send_to_reader(NodeId from, const Read& read, Version version);

  Machine* machine_;
  RingHops* hops_;
  bool has_homes_;
  std::vector<Memory> memories_;  ///< By node.
};

}  // namespace weft::shared_memory
