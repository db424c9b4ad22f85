#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/message.hpp"

namespace weft {

/// Reads a host as a user gives it: by its name in any letter case, or else by its number. Where some host's name is a
/// number, only names count, and `host-N`.
class HostNumbers {
 public:
  /// A number must be below `count`.
  HostNumbers(const std::vector<std::string>& names, std::size_t count);

  [[nodiscard]] std::size_t count() const { return count_; }
  [[nodiscard]] std::optional<NodeId> named(std::string_view typed) const;
  [[nodiscard]] std::optional<NodeId> find(std::string_view typed) const;
  /// Refuses what that does not find.
  [[nodiscard]] NodeId number_of(std::string_view typed) const;

 private:
  std::unordered_map<std::string, NodeId> numbers_;
  std::string example_;
  std::size_t count_;
  bool takes_numbers_;
};

}  // namespace weft
