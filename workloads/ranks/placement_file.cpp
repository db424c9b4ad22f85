#include "workloads/ranks/placement_file.hpp"

#include <algorithm>

#include "core/host_list.hpp"
#include "core/input_file.hpp"
#include "core/line_words.hpp"
#include "core/text.hpp"
#include "workloads/host_numbers.hpp"
#include "workloads/ranks/rank.hpp"

namespace weft {
namespace {

using Words = std::vector<std::string_view>;

constexpr std::size_t largest_file = 100'000'000;
const Names host_words{"host", "hosts", "hostname", "node", "nodes", "nodename", "machine", "server"};
const Names rank_words{"rank", "process", "task"};
const Names slot_words{"slots", "ranks", "count", "processes", "procs", "tasks", "ntasks", "np", "ppn"};

struct Row {
  std::size_t line;
  Cells words;
};

class Placement {
 public:
  explicit Placement(const std::vector<std::string>& names) : numbers(names, names.size()) {}

  void put(std::string_view rank_typed, std::string_view host) {
    const Rank rank = LineWords({&rank_typed, 1}).rank(most_ranks);
    if (rank >= hosts.size()) hosts.resize(rank + 1, no_rank);
    if (hosts[rank] != no_rank) refuse("rank {} is given twice", rank);
    hosts[rank] = numbers.number_of(host);
  }

  void append(std::string_view host, std::string_view slots = "1") {
    const auto count = static_cast<std::size_t>(LineWords({&slots, 1}).integer("slots", 1, most_ranks));
    hosts.resize(hosts.size() + count, numbers.number_of(host));
    if (hosts.size() > most_ranks) refuse("the ranks pass the limit of {}", most_ranks);
  }

  HostNumbers numbers;
  std::vector<NodeId> hosts;
};

bool is_placement_header(ColumnNames names) {
  const auto host = names.take(host_words);
  if (!host || names.name(*host).find_first_of("0123456789=") != std::string::npos) return false;
  return names.take(rank_words) || names.take(slot_words) ||
         (names.size() == 2 && *host == 0 && is_one_of(names.name(0), {"host", "hostname", "node"}) &&
          !parse_number(names.name(1)));
}

void read_table(const Path& file, const std::string& ignored, Placement& placement) {
  InputTable table(file, {"rank and host", is_placement_header, [](const Cells& row) {
                            return row.size() > 1 && std::ranges::any_of(row, is_whole_number) &&
                                   row[0].find_first_of("0123456789") != std::string::npos;
                          }});
  std::size_t host = 0;
  std::optional<std::size_t> rank;
  std::optional<std::size_t> slots;
  table.read_header([&](ColumnNames& names) {
    rank = names.take(rank_words, {"local", "node"});
    host = names.take(host_words).value_or(0);
    if (!rank) slots = names.take(slot_words);
    names.take_ignored(ignored);
    // These are inside the host.
    while (rank &&
           names.take({"core", "cores", "cpu", "cpus", "slot", "socket", "gpu", "numa", "local", "pid", "affinity"}))
      continue;
    names.refuse_unused({"rack", "switch", "ip", "address"}, "ignore_columns");
  });
  table.for_each_row(2, [&](const Cells& row) {
    if (rank)
      placement.put(row[*rank], row[host]);
    else
      placement.append(row[host], slots ? row[*slots] : "1");
  });
}

/// `rank 0=host-3 slot=0-3`. `+n2` is the third host.
void read_rankfile_line(const Cells& words, Placement& placement) {
  const std::size_t equals = words.size() < 2 ? std::string::npos : words[1].find('=');
  if (!same_name(words[0], "rank") || equals == std::string::npos ||
      (words.size() > 2 && !lower_case(words[2]).starts_with("slot")))
    refuse("expected `rank N=host slot=…`, got {}", row_in_words(words));
  const std::string host = words[1].substr(equals + 1);
  placement.put(words[1].substr(0, equals), host.starts_with("+n") ? host.substr(2) : host);
}

/// Hosts, each perhaps as `host:4` or with `slots=4` after it.
void read_list_line(const Cells& words, Placement& placement) {
  for (std::size_t at = 0; at < words.size(); ++at) {
    const std::string& word = words[at];
    const std::size_t colon = placement.numbers.find(word) ? std::string::npos : word.find(':');
    std::string slots = colon == std::string::npos ? "" : word.substr(colon + 1);
    for (; at + 1 < words.size() && words[at + 1].find('=') != std::string::npos; ++at) {
      const std::string& setting = words[at + 1];
      const std::string key = setting.substr(0, setting.find('='));
      if (!is_one_of(key, {"slots", "cpu", "max_slots", "ifhn"}))
        refuse("expected slots= or max_slots=, got {}", excerpt(setting));
      if (is_one_of(key, {"slots", "cpu"}) || (same_name(key, "max_slots") && slots.empty()))
        slots = setting.substr(key.size() + 1);
    }
    placement.append(word.substr(0, colon), slots.empty() ? "1" : slots);
  }
}

/// A mistyped host must not pass for a title.
bool is_title(const Cells& words, const HostNumbers& numbers) {
  const auto is_host = [&](const std::string& word) {
    return parse_number(word) || numbers.find(word.substr(0, word.find(':')));
  };
  if (is_host(words[0])) return false;
  if (words.size() == 1) return is_one_of(words[0], host_words) || is_one_of(words[0], {"name", "placement"});
  return words[1].find('=') == std::string::npos && (words.size() > 2 || !is_host(words[1]));
}

std::vector<Row> rows_of(const Path& file, const HostNumbers& numbers) {
  std::vector<Row> rows;
  for_each_line(file, [&](std::string_view line, std::size_t number) {
    const std::string tight = replaced(replaced(line, " =", "="), "= ", "=");
    const Words words = words_of(tight);
    if (words.empty()) return;
    Row row{number, {words.begin(), words.end()}};
    // `srun --label` writes `0: node1`.
    if (row.words[0].ends_with(':')) row.words[0].pop_back();
    if (words[0].find('[') != std::string_view::npos) row.words = expand_host_list(tight.substr(0, tight.find('#')));
    if (!rows.empty() || !is_title(row.words, numbers)) rows.push_back(std::move(row));
  });
  return rows;
}

/// Whether the column has each number from `first` on once.
bool counts_rows(const std::vector<Row>& rows, std::size_t column, std::size_t first) {
  std::vector<bool> is_seen(rows.size());
  for (const Row& row : rows) {
    const double index = parse_number(row.words[column]).value_or(-1) - static_cast<double>(first);
    if (index < 0 || index >= static_cast<double>(rows.size()) || is_seen[static_cast<std::size_t>(index)])
      return false;
    is_seen[static_cast<std::size_t>(index)] = true;
  }
  return true;
}

/// Of a file without a header, if it is a table and no list.
std::optional<std::size_t> rank_column(const Path& file, const std::vector<Row>& rows) {
  const std::size_t width = rows[0].words.size();
  const auto is_plain = [&](const Row& row) {
    return row.words.size() == width &&
           std::ranges::none_of(row.words, [](const std::string& word) { return word.find('=') != std::string::npos; });
  };
  if (rows.size() < 2 || width < 2 || !std::ranges::all_of(rows, is_plain)) return {};
  const auto has_numbers = [&](std::size_t column) {
    return std::ranges::all_of(rows, [&](const Row& row) { return parse_number(row.words[column]).has_value(); });
  };
  const bool is_mixed = has_numbers(0) != has_numbers(1);
  for (const std::size_t column : {0U, 1U})
    if (counts_rows(rows, column, 0) && (is_mixed || (width == 2 && column == 0))) return column;
  if (is_mixed || (has_numbers(0) && (width == 2 || counts_rows(rows, 0, 0) || counts_rows(rows, 0, 1))))
    refuse(
        "{}:{}: the rows could be a list of hosts or a table; add the header `rank,host` (ranks count from 0) or "
        "`host,slots`, or put each host on a line of its own",
        file.string(), rows[0].line);
  return {};
}

void read_lines(const Path& file, Placement& placement) {
  const std::vector<Row> rows = rows_of(file, placement.numbers);
  if (rows.empty()) refuse("{}: lists no host", file.string());
  const bool is_rankfile = same_name(rows[0].words[0], "rank");
  const auto rank = rank_column(file, rows);
  for (const Row& row : rows)
    read_at(fmt::format("{}:{}", file.string(), row.line), [&] {
      if (is_rankfile) return read_rankfile_line(row.words, placement);
      if (rank) return placement.put(row.words[*rank], row.words[1 - *rank]);
      read_list_line(row.words, placement);
    });
}

bool has_header(const Path& file) {
  CsvReader reader(file);
  Cells row;
  for (std::size_t rows = 0; rows < 10 && reader.next(row); ++rows)
    if (is_placement_header(ColumnNames(row)) ||
        (reader.comment_above().size() == row.size() && is_placement_header(ColumnNames(reader.comment_above()))))
      return std::ranges::none_of(row, [](const std::string& cell) { return cell.find('=') != std::string::npos; });
  return false;
}

}  // namespace

std::vector<NodeId> read_placement(const Path& file, const std::vector<std::string>& names,
                                   const std::string& ignored_columns) {
  check_size(file, largest_file);
  Placement placement(names);
  if (has_header(file))
    read_table(file, ignored_columns, placement);
  else
    read_lines(file, placement);
  if (const auto gap = std::ranges::find(placement.hosts, no_rank); gap != placement.hosts.end())
    refuse("{}: has no host for rank {}", file.string(), gap - placement.hosts.begin());
  return placement.hosts;
}

}  // namespace weft
