#pragma once

#include <map>
#include <string>
#include <vector>

#include "platforms/xml_file.hpp"

namespace weft {

/// The nodes and edges of a GraphML file, with those of nested graphs, in the file's order. A node that only groups
/// others is left out, unless an edge ends at it.
class Graphml {
 public:
  struct Element {
    pugi::xml_node xml;
    /// By name, with the keys' defaults. They are text whatever their type, and so may carry units.
    std::map<std::string, std::string> attributes;

    /// The first of these that it has in any letter case, or null.
    [[nodiscard]] const std::string* attribute(std::initializer_list<const char*> names) const;
  };
  struct Edge : Element {
    std::size_t source;
    std::size_t target;
  };

  /// Refuses hyperedges, several graphs, and an edge to no node.
  explicit Graphml(const Path& file);

  /// "file:line"
  [[nodiscard]] std::string place(const Element& element) const { return xml_.place(element.xml); }
  [[nodiscard]] std::size_t line_of(const Element& element) const { return xml_.line_of(element.xml); }

  std::vector<Element> nodes;
  std::vector<Edge> edges;

 private:
  XmlFile xml_;
};

}  // namespace weft
