#pragma once

#include <map>
#include <optional>

#include "core/files.hpp"
#include "workloads/ranks/rank.hpp"

namespace weft::chakra {

/// The numbers are those of Chakra's `et_def.proto`.
enum class NodeType : std::uint32_t {
  invalid,
  metadata,
  memory_load,
  memory_store,
  compute,
  send,
  receive,
  collective
};

struct Node {
  std::uint64_t id = 0;
  std::string name;
  NodeType type = NodeType::invalid;
  std::vector<std::uint64_t> dependencies;
  std::uint64_t microseconds = 0;
  std::map<std::string, double, std::less<>> numbers;  ///< Its attributes that are numbers or flags.
  std::string group;                                   ///< The attribute `pg_name`.

  [[nodiscard]] std::optional<double> number(std::string_view attribute) const;
  /// "node 7 'name'"
  [[nodiscard]] std::string in_words() const;
};

/// One rank's execution trace.
struct Trace {
  std::vector<Node> nodes;  ///< Each comes after those that it depends on, which are then given by their places here.
  std::map<std::string, std::vector<Rank>> groups;  ///< As far as PyTorch has listed them.
};

/// Plain or gzipped. Refuses a file that is damaged, or whose dependencies cannot be met.
[[nodiscard]] Trace read_trace(const Path& file);

}  // namespace weft::chakra
