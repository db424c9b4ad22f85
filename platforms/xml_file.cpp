#include "platforms/xml_file.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/text.hpp"

namespace weft {

XmlFile::XmlFile(const Path& path, const std::string& root_name, std::size_t limit, pugi::xml_encoding encoding)
    : path_(path), text_(read_file(path, limit)) {
  for (std::size_t end = text_.find('\n'); end != std::string::npos; end = text_.find('\n', end + 1))
    line_ends_.push_back(static_cast<std::ptrdiff_t>(end));
  if (const auto parsed = document_.load_buffer(text_.data(), text_.size(), pugi::parse_default, encoding); !parsed)
    refuse("{}: malformed XML: {}", place(parsed.offset),
           text_.find('\0') != std::string::npos ? "save it as UTF-8 text" : lower_case(parsed.description()));
  if (root().name() != root_name) refuse("{}: expected <{}>, got {}", place(root()), root_name, excerpt(root().name()));
}

void XmlFile::for_each_element(const std::function<void(const pugi::xml_node&)>& visit) const {
  root().find_node([&](const pugi::xml_node& node) {
    try {
      if (node.type() == pugi::node_element) visit(node);
    } catch (const InputError& error) {
      refuse("{}: {}", place(node), error.what());
    }
    return false;
  });
}

std::string XmlFile::place(std::ptrdiff_t offset) const {
  return fmt::format("{}:{}", path_.string(), line_at(offset));
}

std::size_t XmlFile::line_at(std::ptrdiff_t offset) const {
  return static_cast<std::size_t>(std::ranges::lower_bound(line_ends_, offset) - line_ends_.begin()) + 1;
}

}  // namespace weft
