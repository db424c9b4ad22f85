#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include <pugixml.hpp>

#include "core/files.hpp"

namespace weft {

/// A user's XML file, with the line of each element for messages.
class XmlFile {
 public:
  /// Refuses malformed XML, another root element, and more than `limit` bytes.
  XmlFile(const Path& path, const std::string& root_name, std::size_t limit,
          pugi::xml_encoding encoding = pugi::encoding_auto);

  [[nodiscard]] pugi::xml_node root() const { return document_.document_element(); }
  [[nodiscard]] const std::string& text() const { return text_; }
  /// Visits all that is under the root, in the file's order. What a visit refuses gets the element's place in front.
  void for_each_element(const std::function<void(const pugi::xml_node&)>& visit) const;
  /// "file:line"
  [[nodiscard]] std::string place(const pugi::xml_node& node) const { return place(node.offset_debug()); }
  [[nodiscard]] std::size_t line_of(const pugi::xml_node& node) const { return line_at(node.offset_debug()); }

 private:
  [[nodiscard]] std::string place(std::ptrdiff_t offset) const;
  [[nodiscard]] std::size_t line_at(std::ptrdiff_t offset) const;

  Path path_;
  std::string text_;
  std::vector<std::ptrdiff_t> line_ends_;
  pugi::xml_document document_;
};

}  // namespace weft
