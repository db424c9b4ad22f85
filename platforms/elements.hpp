#pragma once

#include <map>

#include "platforms/fabric.hpp"

namespace weft {

/// A fabric's links and switches, by the names that users know them by.
class Elements {
 public:
  explicit Elements(const Fabric& fabric);

  /// Both ways over a link, or all into and out of a switch, in order. Refuses an unknown name.
  [[nodiscard]] Route channels_of(std::string_view name) const;

 private:
  void add(const std::string& name, const Route& channels);

  struct Element {
    std::string name;
    Route channels;
  };
  std::map<std::string, Element, std::less<>> by_spelling_;
  std::vector<std::string> examples_;
};

}  // namespace weft
