#include "workloads/chakra/trace_file.hpp"

#include <numeric>
#include <queue>
#include <unordered_map>

#include <nlohmann/json.hpp>
#include <protozero/pbf_reader.hpp>
#include <zlib.h>

#include "core/errors.hpp"
#include "core/text.hpp"

namespace weft::chakra {
namespace {

using Wire = protozero::pbf_wire_type;

constexpr std::size_t largest_trace = std::size_t{1} << 31U;

/// zlib passes a file that is not compressed through as it is.
std::string unpacked(const Path& file) {
  static_cast<void>(open_for_reading(file));
  const std::unique_ptr<gzFile_s, decltype(&gzclose)> stream(gzopen(file.c_str(), "rb"), gzclose);
  std::string bytes;
  std::array<char, 1U << 16U> block{};
  for (int count = 0; (count = gzread(stream.get(), block.data(), block.size())) > 0;)
    if (bytes.append(block.data(), static_cast<std::size_t>(count)).size() > largest_trace)
      refuse("{}: unpacks to more than the limit of 2 GiB", file.string());
  int status = Z_OK;
  gzerror(stream.get(), &status);
  if (status != Z_OK) refuse("{}: is a damaged or cut-off gzip file", file.string());
  return bytes;
}

void expect_type(const protozero::pbf_reader& field, Wire type) {
  if (field.wire_type() != type) throw protozero::unknown_pbf_wire_type_exception();
}

std::uint64_t integer_in(protozero::pbf_reader& field) {
  expect_type(field, Wire::varint);
  return field.get_uint64();
}

protozero::data_view bytes_in(protozero::pbf_reader& field) {
  expect_type(field, Wire::length_delimited);
  return field.get_view();
}

void add_integers(protozero::pbf_reader& field, std::vector<std::uint64_t>& integers) {
  if (field.wire_type() != Wire::length_delimited) return integers.push_back(integer_in(field));
  for (const std::uint64_t value : field.get_packed_uint64()) integers.push_back(value);
}

void read_attribute(protozero::pbf_reader field, Node& node) {
  enum : std::uint32_t { name = 1, real64 = 3, int32 = 7, int64 = 9, uint32 = 11, uint64 = 13, flag = 27, text = 29 };
  std::string key;
  std::optional<double> number;
  std::string words;
  while (field.next()) {
    switch (field.tag()) {
      case name: key = bytes_in(field).to_string(); break;
      case real64:
        expect_type(field, Wire::fixed64);
        number = field.get_double();
        break;
      case int32:
      case int64:
      case uint32:
      case uint64:
      case flag: number = static_cast<double>(static_cast<std::int64_t>(integer_in(field))); break;
      case text: words = bytes_in(field).to_string(); break;
      default: field.skip();
    }
  }
  if (key == "pg_name")
    node.group = number ? format_exact(*number) : words;
  else if (number)
    node.numbers[key] = *number;
}

/// PyTorch lists them as JSON, inside the text of a Python list.
void read_groups(protozero::pbf_reader inputs, Trace& trace) {
  if (!inputs.next(1)) return;
  const std::string text = bytes_in(inputs).to_string();
  const std::size_t first = text.find("[{");
  if (first == std::string::npos) return;
  for (const auto& group : nlohmann::json::parse(text.substr(first, text.rfind("}]") + 2 - first))) {
    auto ranks = group.at("ranks").get<std::vector<Rank>>();
    if (ranks.empty()) {
      ranks.resize(std::min(group.value("group_size", Rank{0}), most_ranks));
      std::iota(ranks.begin(), ranks.end(), 0);
    }
    if (!ranks.empty()) trace.groups[group.at("pg_name").get<std::string>()] = ranks;
  }
}

/// Returns its control dependencies.
std::vector<std::uint64_t> read_node(protozero::pbf_reader field, Trace& trace) {
  enum : std::uint32_t { id = 1, name = 2, type = 3, control = 4, data = 5, duration = 7, inputs = 8, attribute = 10 };
  Node& node = trace.nodes.emplace_back();
  std::vector<std::uint64_t> controls;
  protozero::data_view arguments;
  while (field.next()) {
    switch (field.tag()) {
      case id: node.id = integer_in(field); break;
      case name: node.name = bytes_in(field).to_string(); break;
      case type: node.type = static_cast<NodeType>(integer_in(field)); break;
      case control: add_integers(field, controls); break;
      case data: add_integers(field, node.dependencies); break;
      case duration: node.microseconds = integer_in(field); break;
      case inputs: arguments = bytes_in(field); break;
      case attribute: read_attribute(protozero::pbf_reader(bytes_in(field)), node); break;
      default: field.skip();
    }
  }
  if (node.name == "## process_group:init ##") read_groups(protozero::pbf_reader(arguments), trace);
  return controls;
}

/// The file is a series of messages, each after its length. The first is about the whole trace.
Trace read_messages(const std::string& bytes) {
  Trace trace;
  std::vector<std::vector<std::uint64_t>> controls;
  const char* const end = bytes.data() + bytes.size();
  for (const char* at = bytes.data(); at != end;) {
    const bool is_first = at == bytes.data();
    const std::uint64_t length = protozero::decode_varint(&at, end);
    if (length > static_cast<std::uint64_t>(end - at)) throw protozero::end_of_buffer_exception();
    if (!is_first) controls.push_back(read_node({at, length}, trace));
    at += length;
  }
  // In a trace of PyTorch's, a control dependency names the operator's caller, which ends after it.
  if (std::ranges::any_of(trace.nodes, [](const Node& node) { return node.number("rf_id").has_value(); })) return trace;
  for (std::size_t place = 0; place < controls.size(); ++place)
    std::ranges::copy(controls[place], std::back_inserter(trace.nodes[place].dependencies));
  return trace;
}

/// Keeps to the order of the file wherever the dependencies allow.
std::vector<Node> in_order(std::vector<Node> nodes) {
  std::unordered_map<std::uint64_t, std::size_t> places;
  for (const Node& node : nodes)
    if (!places.emplace(node.id, places.size()).second) refuse("{} has the id of an earlier one", node.in_words());
  std::vector<std::vector<std::size_t>> dependents(nodes.size());
  std::vector<std::size_t> unmet;
  std::priority_queue<std::size_t, std::vector<std::size_t>, std::greater<>> ready;
  for (const Node& node : nodes) {
    for (const std::uint64_t id : node.dependencies) {
      if (!places.contains(id)) refuse("{} waits for node {}, which the file lacks", node.in_words(), id);
      dependents[places[id]].push_back(unmet.size());
    }
    if (node.dependencies.empty()) ready.push(unmet.size());
    unmet.push_back(node.dependencies.size());
  }
  std::vector<Node> sorted;
  while (!ready.empty()) {
    const std::size_t place = ready.top();
    ready.pop();
    Node& node = sorted.emplace_back(std::move(nodes[place]));
    for (std::uint64_t& dependency : node.dependencies) dependency = places[dependency];
    places[node.id] = sorted.size() - 1;
    for (const std::size_t next : dependents[place])
      if (--unmet[next] == 0) ready.push(next);
  }
  for (std::size_t place = 0; place < nodes.size(); ++place)
    if (unmet[place] > 0) refuse("{} can never start, as dependencies form a cycle", nodes[place].in_words());
  return sorted;
}

}  // namespace

std::optional<double> Node::number(std::string_view attribute) const {
  const auto found = numbers.find(attribute);
  return found == numbers.end() ? std::nullopt : std::optional(found->second);
}

std::string Node::in_words() const { return fmt::format("node {} {}", id, excerpt(name)); }

Trace read_trace(const Path& file) {
  const std::string bytes = unpacked(file);
  return read_at(file.string(), [&] {
    try {
      Trace trace = read_messages(bytes);
      if (trace.nodes.empty()) refuse("has no nodes");
      trace.nodes = in_order(std::move(trace.nodes));
      return trace;
    } catch (const protozero::exception&) {
      refuse("is no Chakra trace, or is cut off{}",
             bytes.starts_with('{') ? "; Chakra's converter makes one from PyTorch's JSON" : "");
    } catch (const nlohmann::json::exception&) {
      refuse("its list of process groups cannot be read");
    }
  });
}

}  // namespace weft::chakra
