#include "platforms/graph_files/link_columns.hpp"

#include "core/text.hpp"

namespace weft {
namespace {

const QuantityWords bandwidth_words{"bandwidth",
                                    Unit::bytes_per_second,
                                    {"bandwidth", "bw", "speed", "capacity", "rate"},
                                    {"used", "usage", "utilisation", "utilization", "traffic", "load", "demand", "free",
                                     "error", "loss", "drop", "lane", "bidirectional", "duplex", "aggregate"}};
const QuantityWords latency_words{"latency",
                                  Unit::seconds,
                                  {"latency", "delay", "lat"},
                                  {"rtt", "round", "ping", "jitter", "uptime", "age", "timestamp", "mtbf", "mttr"}};

std::optional<double> value_in(const Cells& row, const std::optional<QuantityColumn>& column) {
  if (!column || trimmed(row[column->index]).empty()) return {};
  std::string cell = row[column->index];
  if (column->kind == Unit::bytes_per_second && (cell.ends_with('G') || cell.ends_with("GbE")))
    cell = cell.substr(0, cell.rfind('G')) + "Gb/s";
  const double value = column->value_of(cell);
  const bool is_time = column->kind == Unit::seconds;
  if (value != 0 && column->unit.empty() && parse_number(cell))
    refuse("{}: {} needs a unit, as in {}, in the cell or in the column's name", column->name, excerpt(cell),
           is_time ? "50 ns" : "400 Gb/s");
  if (value < 0 || (value == 0 && !is_time)) refuse("{}: {} is too low", column->name, excerpt(cell));
  return value;
}

}  // namespace

LinkColumns LinkColumns::take(ColumnNames& names, const std::string& ignored) {
  names.take_ignored(ignored);
  LinkColumns columns{QuantityColumn::take(names, bandwidth_words), QuantityColumn::take(names, latency_words)};
  const Names port_words{"port", "interface"};
  columns.ports = {names.take(port_words, {"count", "speed"}), names.take(port_words, {"count", "speed"})};
  // A length could stand for a latency that is not given.
  for (bool is_found = columns.latency.has_value(); is_found;)
    is_found = names.take({"length", "distance"}).has_value();
  names.refuse_unused(
      {"port", "interface", "type", "kind", "medium", "vendor", "serial", "rack", "owner", "colour", "color", "url"},
      "topology.ignore_columns");
  return columns;
}

LinkColumns LinkColumns::from(std::size_t column) {
  return {QuantityColumn{column, bandwidth_words.name, bandwidth_words.kind},
          QuantityColumn{column + 1, latency_words.name, latency_words.kind}};
}

GraphFile::Link LinkColumns::link_in(const Cells& row, std::uint32_t a, std::uint32_t b, std::size_t line) const {
  GraphFile::Link link{a, b, line, value_in(row, bandwidth), value_in(row, latency)};
  if (ports.first && ports.second)
    link.ports = stable_hash(folded(row[*ports.first])) + stable_hash(folded(row[*ports.second]));
  return link;
}

}  // namespace weft
