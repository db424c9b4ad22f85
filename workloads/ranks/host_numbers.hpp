#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/files.hpp"
#include "core/message.hpp"

namespace weft {

/// Reads a host as a user gives it: by its name in any letter case, or else by its number.
class HostNumbers {
 public:
  explicit HostNumbers(const std::vector<std::string>& names);

  /// A number must be below `count`.
  [[nodiscard]] std::optional<NodeId> find(std::string_view typed, std::size_t count) const;
  /// Refuses what that does not find.
  [[nodiscard]] NodeId number_of(std::string_view typed, std::size_t count) const;

 private:
  std::unordered_map<std::string, NodeId> numbers_;
  std::string example_;
};

/// The host of each rank, from a list of hosts, an MPI host file, or rows of `rank,host`. Refuses a bad row with its
/// line.
[[nodiscard]] std::vector<NodeId> read_placement(const Path& file, const std::vector<std::string>& names);

}  // namespace weft
