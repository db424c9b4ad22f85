#include "study/scenario/yaml.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <sstream>
#include <utility>

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "study/scenario/typing_mistakes.hpp"

namespace weft {
namespace {

constexpr std::size_t deepest_nesting = 32;
constexpr std::size_t most_nodes = 500'000;

std::size_t size_of(const Node& node) {
  // Long texts count for more, so that aliases cannot multiply them.
  std::size_t size = 1 + (node.text.size() + node.key.size()) / 64;
  for (const Node& child : node.children) size += size_of(child);
  return size;
}

std::size_t depth_of(const Node& node) {
  std::size_t depth = 0;
  for (const Node& child : node.children) depth = std::max(depth, 1 + depth_of(child));
  return depth;
}

/// Builds nodes from the parser's events, which lets the limits apply before any alias is expanded.
class Builder : public YAML::EventHandler {
 public:
  Builder(std::string_view text, std::string origin) : text_(text), origin_(std::move(origin)) {}

  [[nodiscard]] std::string place(const YAML::Mark& mark) const { return fmt::format("{}:{}", origin_, mark.line + 1); }
  [[nodiscard]] Node document() { return document_ ? std::move(*document_) : Node{.place = origin_ + ":1"}; }

  void OnDocumentStart(const YAML::Mark& /*mark*/) override {}
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override { add({.place = place(mark)}, anchor); }
  void OnScalar(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                const std::string& text) override {
    check_quotes(text_.substr(std::min(static_cast<std::size_t>(mark.pos), text_.size())), place(mark));
    if (!open_.empty()) {
      Open& parent = open_.back();
      parent.scalars.push_back({text, mark.pos, place(mark), parent.node.type == Node::Type::map && !parent.key});
    }
    add({.place = place(mark), .text = text}, anchor);
  }
  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open(Node::Type::list, mark, anchor);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open(Node::Type::map, mark, anchor);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchored_.find(anchor);
    if (found == anchored_.end()) refuse("{}: an alias stands inside its own anchor", place(mark));
    check_depth(depth_of(found->second), place(mark));
    count(size_of(found->second), place(mark));
    add(found->second, YAML::NullAnchor);
  }

 private:
  struct Open {
    Node node;
    YAML::anchor_t anchor;
    std::optional<Node> key{};
    std::vector<Node> merged{};
    std::vector<TypedScalar> scalars{};
  };

  void count(std::size_t nodes, const std::string& at) {
    nodes_ += nodes;
    if (nodes_ > most_nodes)
      refuse("{}: with its aliases expanded, the file passes the limit of {} values", at, most_nodes);
  }

  void check_depth(std::size_t more, const std::string& at) const {
    if (open_.size() + more > deepest_nesting) refuse("{}: nesting passes the limit of {} levels", at, deepest_nesting);
  }

  void open(Node::Type type, const YAML::Mark& mark, YAML::anchor_t anchor) {
    check_depth(1, place(mark));
    open_.push_back({{.type = type, .place = place(mark)}, anchor});
  }

  void close() {
    Open closed = std::move(open_.back());
    open_.pop_back();
    check_commas(closed.scalars);
    // A map's own keys win over merged ones, and an earlier merge over a later.
    auto& children = closed.node.children;
    std::set<std::string> keys;
    for (const Node& child : children) keys.insert(child.key);
    for (Node& entry : closed.merged)
      if (keys.insert(entry.key).second) children.push_back(std::move(entry));
    add(std::move(closed.node), closed.anchor);
  }

  void merge(Open& map, Node source) {
    if (source.type == Node::Type::scalar) refuse("{}: <<: expected a map to merge", source.place);
    for (Node& child : source.children) {
      if (source.type == Node::Type::list)
        merge(map, std::move(child));
      else
        map.merged.push_back(std::move(child));
    }
  }

  void add(Node node, YAML::anchor_t anchor) {
    count(anchor == YAML::NullAnchor ? 1 : size_of(node), node.place);
    if (anchor != YAML::NullAnchor) anchored_[anchor] = node;
    if (open_.empty()) {
      if (document_ && !node.is_blank())
        refuse("{}: a second YAML document starts here; a file holds one scenario", node.place);
      if (!node.is_blank()) document_ = std::move(node);
      return;
    }
    Open& parent = open_.back();
    if (parent.node.type == Node::Type::list) {
      parent.node.children.push_back(std::move(node));
    } else if (!parent.key) {
      if (node.type != Node::Type::scalar) refuse("{}: a key must be a name, not a list or a map", node.place);
      parent.key = std::move(node);
    } else if (const Node key = *std::exchange(parent.key, {}); key.text == "<<") {
      merge(parent, std::move(node));
    } else {
      node.key = key.text;
      node.place = key.place;
      parent.node.children.push_back(std::move(node));
    }
  }

  std::string_view text_;  ///< Empty if the parser's positions are not those of its bytes.
  std::string origin_;
  std::vector<Open> open_;
  std::map<YAML::anchor_t, Node> anchored_;
  std::optional<Node> document_;
  std::size_t nodes_ = 0;
};

}  // namespace

Node parse_yaml(const std::string& text, const std::string& origin) {
  const std::string plain = with_plain_layout(text, origin);
  const bool is_utf16 = plain.find('\0') != std::string::npos;
  Builder builder(is_utf16 ? std::string_view() : plain, origin);
  std::istringstream stream(plain);
  try {
    YAML::Parser parser(stream);
    while (parser.HandleNextDocument(builder)) {
    }
  } catch (const YAML::Exception& error) {
    refuse("{}: this is not valid YAML: {}{}", builder.place(error.mark), one_line(error.msg),
           error.msg.starts_with(YAML::ErrorMsg::UNKNOWN_ANCHOR) ? "; put a text that starts with * in quotes" : "");
  }
  return builder.document();
}

}  // namespace weft
