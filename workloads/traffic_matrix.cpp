#include "workloads/traffic_matrix.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <fmt/ranges.h>

#include "core/input_file.hpp"
#include "core/text.hpp"
#include "workloads/host_numbers.hpp"

namespace weft {
namespace {

constexpr std::size_t largest_matrix = 500'000'000;

bool may_be_node(const std::string& cell, const HostNumbers& nodes) {
  return nodes.named(cell) || is_whole_number(cell);
}

NodeId node_in(const char* column, const std::string& cell, const HostNumbers& nodes) {
  return read_at(column, [&] { return nodes.number_of(cell); });
}

double weight_in(const std::string& cell) {
  const double weight = read_at("weight", [&] { return parse_quantity(cell, Unit::ratio); });
  if (weight < 0 || weight > 1e100) refuse("weight: expected a number from 0 to 1e100, got {}", excerpt(cell));
  return weight;
}

void add_stream(std::vector<Stream>& streams, const Stream& stream) {
  if (stream.weight >= 1e-100) streams.push_back(stream);
}

struct ListColumns {
  std::size_t source = 0;
  std::size_t destination = 1;
  std::optional<std::size_t> weight = 2;
  std::size_t width = 3;
};

std::optional<std::size_t> take_weight(ColumnNames& header) {
  if (const auto named = header.take({"weight"})) return named;
  std::vector<std::size_t> candidates = header.free_columns();
  std::erase_if(candidates, [&](std::size_t column) {
    return header.is_label(column) ||
           header.has_word(column, {"time", "start", "latency", "delay", "port", "priority"});
  });
  const auto is_amount = [&](std::size_t column) {
    return header.has_word(column,
                           {"volume", "bytes", "rate", "traffic", "demand", "load", "count", "messages", "size"});
  };
  if (std::ranges::any_of(candidates, is_amount)) std::erase_if(candidates, std::not_fn(is_amount));
  if (candidates.size() > 1)
    refuse("the header has no column `weight`, and {} or {} could be it", excerpt(header.name(candidates[0])),
           excerpt(header.name(candidates[1])));
  return header.take_if([&](std::size_t column) { return !candidates.empty() && column == candidates.front(); });
}

bool is_list_header(const Cells& row) { return ColumnNames(row).take_ends().has_value(); }

std::optional<ListColumns> list_columns_named_by(const Cells& row, const std::string& ignored) {
  ColumnNames header(row);
  const auto ends = header.take_ends();
  if (!ends) return {};
  header.take_ignored(ignored);
  const ListColumns columns{ends->first, ends->second, take_weight(header), header.size()};
  header.refuse_unused({"port"}, "traffic.ignore_columns");
  return columns;
}

Stream stream_in(const Cells& row, const ListColumns& columns, const HostNumbers& nodes) {
  if (row.size() <= std::max({columns.source, columns.destination, columns.weight.value_or(0)}) ||
      row.size() > columns.width)
    refuse("expected source,destination,weight, got {}", row_in_words(row));
  return {node_in("source", row[columns.source], nodes), node_in("destination", row[columns.destination], nodes),
          columns.weight ? weight_in(row[*columns.weight]) : 1};
}

/// People leave a cell of a square empty, or put a dash in it, where nothing is sent.
bool is_blank(const std::string& cell) { return cell.empty() || cell == "-"; }

bool is_weight(const std::string& cell) { return is_blank(cell) || parse_number(cell); }

/// The first rows of a file that are not titles, and the row above them.
struct Opening {
  Opening(const Path& file, const HostNumbers& nodes) {
    CsvReader reader(file);
    for (Cells row; rows.size() < 4 && reader.next(row);) {
      if (rows.empty() && !is_data(row, nodes)) {
        reader.at_row([&] { expect_title(fmt::format("{}", fmt::join(row, " "))); });
        above = row;
        place_above = reader.place();
        continue;
      }
      if (rows.empty()) first_line = reader.line_number();
      if (rows.empty() && above.empty() && reader.comment_above().size() == row.size()) {
        above = reader.comment_above();
        place_above = reader.place();
      }
      rows.push_back(row);
    }
  }

  [[nodiscard]] bool is_data(const Cells& row, const HostNumbers& nodes) const {
    if (may_be_node(row[0], nodes) || (row.size() >= 3 && may_be_node(row[1], nodes))) return true;
    if (is_list_header(above)) return row.size() == above.size() && !is_list_header(row);
    return row.size() >= 2 && std::ranges::all_of(row, is_weight);
  }

  Cells above;
  std::string place_above;
  std::vector<Cells> rows;
  std::size_t first_line = 0;
};

/// Passes on each row from a line on.
void for_rows_from(const Path& file, std::size_t line, const std::function<void(const Cells&)>& take) {
  CsvReader reader(file);
  for (Cells row; reader.next(row);)
    if (reader.line_number() >= line) reader.at_row([&] { take(row); });
}

std::vector<Stream> read_list(const Path& file, std::size_t line, const ListColumns& columns,
                              const HostNumbers& nodes) {
  std::vector<Stream> streams;
  for_rows_from(file, line, [&](const Cells& row) { add_stream(streams, stream_in(row, columns, nodes)); });
  return streams;
}

/// How a square table is labelled.
struct Square {
  Cells destinations;  ///< Empty if it has no header, and then a column for each node.
  bool names_sources;
};

/// Nothing unless the first row labels the columns of a square.
std::optional<Square> square_with_header(const std::vector<Cells>& rows, const HostNumbers& nodes) {
  const Cells& header = rows[0];
  if (rows.size() < 2 || header.size() < 2) return {};
  const bool has_corner = !may_be_node(header[0], nodes) && !parse_number(header[0]);
  const Cells labels(header.begin() + (has_corner ? 1 : 0), header.end());
  if (labels.size() < 2 || !may_be_node(labels[0], nodes) || !may_be_node(labels[1], nodes)) return {};
  const bool has_numbers =
      std::ranges::any_of(labels, [](const std::string& cell) { return parse_number(cell).has_value(); });
  const bool rows_are_wider = rows[1].size() == labels.size() + 1;
  // Numbers may as well be weights, unless they count up and leave room for the sources.
  const bool count_up =
      std::ranges::is_sorted(labels, {}, [](const std::string& cell) { return parse_number(cell); }) &&
      std::ranges::all_of(labels, is_whole_number) && std::ranges::adjacent_find(labels) == labels.end();
  if (has_numbers && !(count_up && (has_corner || rows_are_wider))) return {};
  return Square{labels, has_corner || rows_are_wider || !is_weight(rows[1][0])};
}

std::vector<Stream> read_square(const Path& file, std::size_t line, const Square& square, const HostNumbers& nodes) {
  std::vector<std::uint32_t> destinations(square.destinations.empty() ? nodes.count() : 0);
  std::iota(destinations.begin(), destinations.end(), 0U);
  std::vector<Stream> streams;
  std::size_t rows = 0;
  for_rows_from(file, line, [&](const Cells& row) {
    if (destinations.empty()) {
      for (const std::string& label : square.destinations) destinations.push_back(node_in("destination", label, nodes));
      return;
    }
    const std::size_t labels = square.names_sources ? 1 : 0;
    if (row.size() - labels > destinations.size() || (!square.names_sources && rows == destinations.size()))
      refuse("expected a square of {} rows and columns, and this row is beyond it", destinations.size());
    const std::uint32_t source = square.names_sources ? node_in("source", row[0], nodes) : destinations[rows];
    for (std::size_t cell = labels; cell < row.size(); ++cell)
      if (!is_blank(row[cell])) add_stream(streams, {source, destinations[cell - labels], weight_in(row[cell])});
    ++rows;
  });
  if (!square.names_sources && rows != destinations.size())
    refuse("{}: has {} rows, and as a square table it needs one for each of its {} columns", file.string(), rows,
           destinations.size());
  return streams;
}

/// Three rows of three numbers among three nodes are a list or a square. A square has nothing on its diagonal.
bool may_be_small_square(const std::vector<Cells>& rows, const HostNumbers& nodes) {
  if (rows.size() != nodes.count() || rows.size() > 3) return false;
  const std::size_t labels = is_weight(rows[0][0]) ? 0 : 1;
  for (std::size_t node = 0; node < rows.size(); ++node) {
    const Cells& row = rows[node];
    if (row.size() > rows.size() + labels) return false;
    if (node + labels < row.size() && parse_number(row[node + labels]).value_or(0) != 0) return false;
  }
  return true;
}

bool is_valid_list(const std::vector<Cells>& rows, const HostNumbers& nodes) {
  try {
    for (const Cells& row : rows) static_cast<void>(stream_in(row, {}, nodes));
    return true;
  } catch (const InputError&) {
    return false;
  }
}

/// For a file that has no header of either kind.
MatrixFormat evident_format(const Path& file, const Opening& opening, const HostNumbers& nodes) {
  const std::vector<Cells>& rows = opening.rows;
  const std::size_t width = std::ranges::max(rows, {}, &Cells::size).size();
  if (rows[0].size() > 3 || (width > 3 && !is_valid_list({rows[0]}, nodes))) {
    if (width == nodes.count() + (is_weight(rows[0][0]) ? 0 : 1)) return MatrixFormat::square;
    if (opening.above.size() == width)
      refuse("{}: weft does not understand the header {}; name the columns source, destination and weight",
             opening.place_above, row_in_words(opening.above));
    refuse("{}:{}: expected source,destination,weight, or a row of a square table of {} nodes, got {}", file.string(),
           opening.first_line, nodes.count(), row_in_words(rows[0]));
  }
  if (!may_be_small_square(rows, nodes)) return MatrixFormat::list;
  if (is_valid_list(rows, nodes))
    refuse("{}: may be a list of source,destination,weight or a square table; set traffic.format to list or square",
           file.string());
  return MatrixFormat::square;
}

std::vector<Stream> read_streams(const Path& file, const HostNumbers& nodes, const TrafficSettings& settings) {
  MatrixFormat format = settings.format;
  const Opening opening(file, nodes);
  if (opening.rows.empty()) return {};
  if (format != MatrixFormat::square)
    if (const auto columns = read_at(opening.place_above,
                                     [&] { return list_columns_named_by(opening.above, settings.ignored_columns); }))
      return read_list(file, opening.first_line, *columns, nodes);
  if (format != MatrixFormat::list)
    if (const auto square = square_with_header(opening.rows, nodes))
      return read_square(file, opening.first_line, *square, nodes);
  if (format == MatrixFormat::evident) format = evident_format(file, opening, nodes);
  if (format == MatrixFormat::list) return read_list(file, opening.first_line, {}, nodes);
  const std::string& first = opening.rows[0][0];
  const bool names_sources =
      opening.rows[0].size() > nodes.count() || (may_be_node(first, nodes) && !parse_number(first));
  return read_square(file, opening.first_line, {{}, names_sources}, nodes);
}

}  // namespace

std::vector<Stream> read_traffic_matrix(const TrafficSettings& settings, std::size_t nodes,
                                        const std::vector<std::string>& names) {
  const Path file = settings.file;
  check_size(file, largest_matrix);
  std::vector<Stream> streams = read_streams(file, HostNumbers(names, nodes), settings);
  if (std::ranges::all_of(streams, [](const Stream& stream) { return stream.from == stream.to; }))
    refuse("{}: has no row of source,destination,weight in which one node sends to another", file.string());
  return streams;
}

}  // namespace weft
