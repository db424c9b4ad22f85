#pragma once

#include <optional>
#include <unordered_map>

#include "platforms/graph_files/graph_settings.hpp"

namespace weft {

/// What the file of a `graph` says. What it leaves open comes from the settings.
class GraphFile {
 public:
  struct Node {
    std::string name;       ///< A host may have none.
    bool is_host = false;   ///< Or else a switch.
    std::size_t hosts = 0;  ///< Of a switch: those that hang on it, and are no nodes of the file.
  };
  struct Link {
    std::uint32_t a;
    std::uint32_t b;
    std::size_t line = 0;
    std::optional<BytesPerSecond> bandwidth{};
    std::optional<Seconds> latency{};
    std::optional<Seconds> latency_back = latency;
    std::uint64_t ports = 0;  ///< A hash of the two that it joins, if the file has them. Its reverse has the same.
    Ratio loss = 0;
  };

  /// Each refuses one too many.
  std::uint32_t add_node(Node node);
  void add_link(const Link& link);
  /// Adds a switch, unless a node has this name in any letter case.
  std::uint32_t node_named(std::string_view name);

  /// Puts the nodes in the order of the numbers in their names.
  void sort_nodes();
  /// Makes one full-duplex link of a row and its reverse. Under `evident`, refuses a file in which only some rows have
  /// a reverse.
  void pair_ways(LinksListed listed, const std::string& file);
  /// Whether some links have a reverse and others have none.
  [[nodiscard]] bool mixes_ways() const;

  std::vector<Node> nodes;
  std::vector<Link> links;
  std::vector<std::string> remarks;  ///< On what the file has and weft leaves out, or the other way round.

 private:
  /// For each link, the index of its reverse, or else its own.
  [[nodiscard]] std::vector<std::size_t> reverses() const;

  std::unordered_map<std::string, std::uint32_t> numbers_;  ///< By folded name.
};

}  // namespace weft
