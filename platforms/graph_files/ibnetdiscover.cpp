// What `ibnetdiscover` prints of an InfiniBand fabric. A line for each node is followed by one for each of its ports:
//
//   Switch 36 "S-0002c903008e4900"              # "leaf 1" enhanced port 0 lid 1 lmc 0
//   [1] "H-0002c903000e0b70"[1](2c903000e0b71)  # "node1 HCA-1" lid 5 4xFDR

#include <array>
#include <map>

#include "core/input_file.hpp"
#include "core/text.hpp"
#include "platforms/graph_files/formats.hpp"

namespace weft {
namespace {

/// The data rate of one lane in Gb/s, after its line code.
constexpr auto lane_rates = std::to_array<Scale>({{"SDR", 2},
                                                  {"DDR", 4},
                                                  {"QDR", 8},
                                                  {"FDR10", 10},
                                                  {"FDR", 14.0625 * 64 / 66},
                                                  {"EDR", 25},
                                                  {"HDR", 50},
                                                  {"NDR", 100},
                                                  {"XDR", 200}});

/// Takes off the text up to and including `close`, and returns what stood between `open` and that.
std::string_view take_between(std::string_view& text, char open, char close) {
  text = trimmed(text);
  const std::size_t end = text.find(close, 1);
  if (!text.starts_with(open) || end == std::string_view::npos)
    refuse("expected {}…{}, got {}", open, close, excerpt(text));
  const std::string_view inside = text.substr(1, end - 1);
  text.remove_prefix(end + 1);
  return inside;
}

/// As in `[13][ext 6](2c903000e0b71)`.
std::string take_port(std::string_view& text) {
  const std::string port(take_between(text, '[', ']'));
  if (text.starts_with("[ext")) take_between(text, '[', ']');
  if (trimmed(text).starts_with('(')) take_between(text, '(', ')');
  return port;
}

std::string_view comment_in(std::string_view rest) {
  rest = trimmed(rest);
  if (!rest.starts_with('#') && !words_of(rest).empty()) refuse("expected the end of the line, got {}", excerpt(rest));
  return rest.substr(std::min<std::size_t>(1, rest.size()));
}

/// From a word such as `4xEDR`.
std::optional<BytesPerSecond> bandwidth_in(std::string_view comment) {
  for (const std::string_view word : words_of(comment.substr(comment.rfind('"') + 1))) {
    const std::size_t cross = word.find_first_of("xX");
    if (cross == std::string_view::npos || !is_whole_number(word.substr(0, cross)) || word.starts_with('0')) continue;
    const auto* const lane = std::ranges::find_if(
        lane_rates, [&](const Scale& rate) { return same_name(rate.symbol, word.substr(cross + 1)); });
    if (lane == lane_rates.end())
      refuse("expected a width and a speed from SDR to XDR, such as 4xEDR, got {}", excerpt(word));
    return parse_number(word.substr(0, cross)).value_or(1) * lane->factor * 1e9 / 8;
  }
  return {};
}

class Discovery {
 public:
  void read(std::string_view line, std::size_t number) {
    if (line.starts_with('[')) return read_port(line, number);
    const std::string_view first = line.substr(0, line.find_first_of(" \t=:"));
    if (is_one_of(first, {"Switch", "Ca", "Hca", "Rt"}) && line.find('"') != std::string_view::npos)
      return read_node(first, line);
    if (is_one_of(first, {"vendid", "devid", "sysimgguid", "switchguid", "caguid", "rtguid", "Chassis", "Non-Chassis",
                          "Hostname"}))
      return;
    if (!devices_.empty()) refuse("expected a Switch, a Ca or a port, got {}", excerpt(line));
    expect_title(line);
  }

  GraphFile finish(const std::string& file_name) {
    std::size_t left_out = 0;
    for (const auto& [ends, cable] : cables_) {
      for (const End& end : {ends.first, ends.second})
        if (!devices_.contains(end.first))
          refuse("{}:{}: {} has no line of its own; is the file cut off?", file_name, cable.line, excerpt(end.first));
      if (devices_[ends.first.first].kind == Device::other || devices_[ends.second.first].kind == Device::other) {
        ++left_out;
        continue;
      }
      read_at(fmt::format("{}:{}", file_name, cable.line), [&] {
        const std::uint32_t a = node_at(ends.first);
        file_.add_link({a, node_at(ends.second), cable.line, cable.bandwidth});
      });
    }
    name_nodes();
    file_.sort_nodes();
    if (left_out > 0)
      file_.remarks.push_back(fmt::format("left out: {} to routers and aggregation nodes", count_of(left_out, "link")));
    return std::move(file_);
  }

 private:
  struct Device {
    enum Kind { a_switch, adapter, other } kind;
    std::string description;
  };
  /// A device's id and a port.
  using End = std::pair<std::string, std::string>;
  struct Cable {
    std::size_t line;
    std::optional<BytesPerSecond> bandwidth;
  };

  void read_node(std::string_view kind, std::string_view line) {
    line.remove_prefix(line.find('"'));
    current_ = take_between(line, '"', '"');
    std::string_view comment = trimmed(comment_in(line));
    Device device{is_one_of(kind, {"Switch"}) ? Device::a_switch : Device::adapter,
                  std::string(comment.starts_with('"') ? trimmed(take_between(comment, '"', '"')) : "")};
    // A switch with SHARP shows its reduction engine as an adapter.
    if (is_one_of(kind, {"Rt"}) || device.description.ends_with("Aggregation Node")) device.kind = Device::other;
    if (device.description.empty()) device.description = current_;
    if (!devices_.emplace(current_, device).second) refuse("{} is given twice", excerpt(current_));
  }

  void read_port(std::string_view line, std::size_t number) {
    if (devices_.empty()) refuse("expected a Switch or a Ca before its ports");
    const End near{current_, take_port(line)};
    const std::string far_device(take_between(line, '"', '"'));
    const End far{far_device, take_port(line)};
    for (const auto& [end, other] : {std::pair(near, far), std::pair(far, near)})
      if (peers_.emplace(end, other).first->second != other)
        refuse("port {} of {} has two cables", one_line(end.second), excerpt(end.first));
    const auto bandwidth = bandwidth_in(comment_in(line));
    Cable& cable = cables_.try_emplace(std::minmax(near, far), Cable{number, bandwidth}).first->second;
    if (!cable.bandwidth) cable.bandwidth = bandwidth;
    if (bandwidth && bandwidth != cable.bandwidth) refuse("the link has another speed in line {}", cable.line);
  }

  /// Each port of an adapter is a host.
  std::uint32_t node_at(const End& end) {
    const bool is_host = devices_[end.first].kind == Device::adapter;
    const auto [entry, is_new] = nodes_.try_emplace({end.first, is_host ? end.second : ""}, file_.nodes.size());
    if (is_new) file_.add_node({"", is_host});
    return entry->second;
  }

  /// Each node has the shortest name that no other has: `node1`, `node1/HCA-1`, `node1/HCA-1/port2`, or its id.
  void name_nodes() {
    std::map<std::string, std::size_t> uses;
    const auto names_of = [&](const End& end) -> std::vector<std::string> {
      const std::string& text = devices_[end.first].description;
      if (end.second.empty()) return {text, end.first};
      const std::string whole = replaced(text, " ", "/");
      return {text.substr(0, text.find(' ')), whole, whole + "/port" + end.second, end.first + "/port" + end.second};
    };
    for (const auto& [end, node] : nodes_)
      for (const std::string& name : names_of(end)) ++uses[folded(name)];
    for (const auto& [end, node] : nodes_) {
      const std::vector<std::string> names = names_of(end);
      file_.nodes[node].name = *std::find_if(names.begin(), names.end() - 1,
                                             [&](const std::string& name) { return uses[folded(name)] == 1; });
    }
  }

  std::map<std::string, Device> devices_;  ///< By id.
  std::string current_;
  std::map<End, End> peers_;
  std::map<std::pair<End, End>, Cable> cables_;
  std::map<End, std::uint32_t> nodes_;
  GraphFile file_;
};

}  // namespace

GraphFile read_ibnetdiscover(const GraphSettings& settings) {
  Discovery discovery;
  for_each_line(settings.file, [&](std::string_view line, std::size_t number) { discovery.read(line, number); });
  return discovery.finish(settings.file);
}

}  // namespace weft
