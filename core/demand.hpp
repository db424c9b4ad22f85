#pragma once

#include <vector>

#include "core/message.hpp"

namespace weft {

/// One sender's messages to one destination.
struct Stream {
  NodeId from;
  NodeId to;
  double weight;
};

/// Who sends how much to whom, in a form that does not list every pair.
struct Demand {
  /// Each of `size` senders sends `weight` to each of as many receivers. Both are numbered in a row.
  struct Block {
    NodeId first_sender;
    NodeId first_receiver;
    NodeId size;
    double weight;
    bool skips_self;  ///< Senders and receivers are then the same.
  };

  std::vector<Block> blocks{};
  std::vector<Stream> streams{};

  /// What a host sends and receives in all.
  struct Totals {
    double sent = 0;
    double received = 0;
  };
  [[nodiscard]] std::vector<Totals> totals(NodeId hosts) const {
    std::vector<Totals> sums(hosts);
    for (const Block& block : blocks) {
      const double each = block.weight * (block.size - (block.skips_self ? 1 : 0));
      for (NodeId i = 0; i < block.size; ++i) {
        sums[block.first_sender + i].sent += each;
        sums[block.first_receiver + i].received += each;
      }
    }
    for (const auto& [from, to, weight] : streams) {
      sums[from].sent += weight;
      sums[to].received += weight;
    }
    return sums;
  }
};

}  // namespace weft
