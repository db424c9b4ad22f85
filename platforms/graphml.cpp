// Boost.Graph's reader drops nested graphs and the defaults of keys for all, and refuses mixed graphs.

#include "platforms/graphml.hpp"

#include <set>

#include "core/errors.hpp"
#include "core/text.hpp"

namespace weft {
namespace {

constexpr std::size_t largest_file = 20'000'000;

class Keys {
 public:
  explicit Keys(const pugi::xml_node& root) {
    for (const pugi::xml_node key : root.children("key")) {
      const char* id = key.attribute("id").value();
      const std::string& name = names_[id] = key.attribute("attr.name").as_string(id);
      const std::string_view domain = key.attribute("for").as_string("all");
      for (const char* kind : {"node", "edge"})
        if (domain == kind || domain == "all") set(defaults_[kind], name, key.child("default"));
    }
  }

  [[nodiscard]] Graphml::Element read(const pugi::xml_node& element) {
    Graphml::Element result{element, defaults_[element.name()]};
    for (const pugi::xml_node data : element.children("data")) {
      const auto name = names_.find(data.attribute("key").value());
      set(result.attributes, name != names_.end() ? name->second : data.attribute("key").value(), data);
    }
    return result;
  }

 private:
  using Texts = std::map<std::string, std::string>;

  static void set(Texts& attributes, const std::string& name, const pugi::xml_node& value) {
    if (const std::string_view text = trimmed(value.text().get()); !text.empty()) attributes[name] = text;
  }

  Texts names_;                            ///< By id.
  std::map<std::string, Texts> defaults_;  ///< By kind of element.
};

}  // namespace

const std::string* Graphml::Element::attribute(std::initializer_list<const char*> names) const {
  for (const char* name : names)
    for (const auto& [typed, text] : attributes)
      if (same_name(typed, name)) return &text;
  return nullptr;
}

Graphml::Graphml(const Path& file) : xml_(file, "graphml", largest_file) {
  std::vector<pugi::xml_node> all_nodes;
  std::vector<pugi::xml_node> all_edges;
  std::set<std::string_view> ids;
  std::set<std::string_view> ends;
  xml_.for_each_element([&](const pugi::xml_node& element) {
    const std::string_view kind = element.name();
    if (kind == "hyperedge" || kind == "locator")
      refuse("weft does not read a <{}>; write it as nodes and edges", kind);
    if (kind == "graph" && element.parent() == xml_.root() && !element.previous_sibling("graph").empty())
      refuse("a second graph starts here; keep the one that is meant");
    if (std::string_view(element.parent().name()) != "graph") return;
    if (kind == "node") {
      if (!ids.insert(element.attribute("id").value()).second)
        refuse("node {}: is given twice", excerpt(element.attribute("id").value()));
      all_nodes.push_back(element);
    } else if (kind == "edge") {
      ends.insert({element.attribute("source").value(), element.attribute("target").value()});
      all_edges.push_back(element);
    }
  });

  Keys keys(xml_.root());
  std::map<std::string_view, std::size_t> numbers;
  for (const pugi::xml_node& node : all_nodes) {
    const std::string_view id = node.attribute("id").value();
    if (!node.child("graph").empty() && !ends.contains(id)) continue;
    numbers[id] = nodes.size();
    nodes.push_back(keys.read(node));
  }
  for (const pugi::xml_node& edge : all_edges) {
    const auto end = [&](const char* name) {
      const auto found = numbers.find(edge.attribute(name).value());
      if (found == numbers.end())
        refuse("{}: {}: there is no node {}", xml_.place(edge), name, excerpt(edge.attribute(name).value()));
      return found->second;
    };
    edges.push_back({keys.read(edge), end("source"), end("target")});
  }
}

}  // namespace weft
