#include "workloads/ranks/host_numbers.hpp"

#include <algorithm>
#include <cmath>

#include "core/csv.hpp"
#include "core/text.hpp"
#include "workloads/ranks/line_words.hpp"

namespace weft {
namespace {

using Words = std::vector<std::string_view>;

/// Rows of two cells, of which the first counts the rows from 0.
bool numbers_its_ranks(const Path& file) {
  LineReader lines(file);
  std::size_t rank = 0;
  for (std::string_view line; lines.next(line);) {
    const Words words = words_of(line);
    if (words.empty() || (rank == 0 && !parse_number(words[0]))) continue;
    if (words.size() != 2 || words[0] != std::to_string(rank++)) return false;
  }
  return rank > 1;
}

class PlacementReader {
 public:
  PlacementReader(const Path& file, const std::vector<std::string>& names) : numbers_(names), count_(names.size()) {
    if (numbers_its_ranks(file)) rank_column_ = 0;
  }

  void read(const Words& words) {
    if (hosts.empty() && read_header(words)) return;
    if (!rank_column_) {
      for (const std::string_view word : words) add(word);
      return;
    }
    if (words.size() != 2) refuse("expected a rank and a host, got {} values", words.size());
    const Rank rank = LineWords(std::span(words).subspan(*rank_column_)).rank(most_ranks);
    if (rank >= hosts.size()) hosts.resize(rank + 1, no_rank);
    if (hosts[rank] != no_rank) refuse("rank {} is given twice", rank);
    hosts[rank] = numbers_.number_of(words[1 - *rank_column_], count_);
  }

  std::vector<NodeId> hosts;

 private:
  /// Returns whether the line is a header or a title, which a mistyped host must not pass for.
  bool read_header(const Words& words) {
    const auto is_host = [&](std::string_view word) { return numbers_.find(word.substr(0, word.find(':')), count_); };
    if (parse_number(words[0]) || is_host(words[0])) return false;
    for (std::size_t column = 0; column < 2 && words.size() == 2; ++column)
      if (same_name(words[column], "rank")) rank_column_ = column;
    if (words.size() > 1)
      return words[1].find('=') == std::string_view::npos && (words.size() > 2 || !is_host(words[1]));
    return is_one_of(words[0], {"host", "hosts", "hostname", "node", "nodes", "name", "placement"});
  }

  /// `host`, `host:4`, or `slots=4` after a host.
  void add(std::string_view word) {
    if (word.starts_with("max_slots=") || word.starts_with("max-slots=")) return;
    const bool is_slots = word.starts_with("slots=") && !hosts.empty();
    const std::size_t mark = numbers_.find(word, count_) ? std::string_view::npos : word.find(is_slots ? '=' : ':');
    if (!is_slots) hosts.push_back(numbers_.number_of(word.substr(0, mark), count_));
    if (mark != std::string_view::npos) {
      const std::string_view slots = word.substr(mark + 1);
      const auto more = static_cast<std::size_t>(LineWords({&slots, 1}).integer("slots", 1, most_ranks) - 1);
      hosts.resize(hosts.size() + more, NodeId{hosts.back()});
    }
    if (hosts.size() > most_ranks) refuse("the ranks pass the limit of {}", most_ranks);
  }

  HostNumbers numbers_;
  std::size_t count_;
  std::optional<std::size_t> rank_column_;
};

}  // namespace

HostNumbers::HostNumbers(const std::vector<std::string>& names) : example_(names.empty() ? "" : names.front()) {
  // An exact name goes before one that differs in case.
  for (NodeId host = 0; host < names.size(); ++host) numbers_.emplace(names[host], host);
  for (NodeId host = 0; host < names.size(); ++host) numbers_.emplace(lower_case(names[host]), host);
}

std::optional<NodeId> HostNumbers::find(std::string_view typed, std::size_t count) const {
  for (const std::string& name : {std::string(typed), lower_case(typed)})
    if (const auto found = numbers_.find(name); found != numbers_.end()) return found->second;
  const auto number = parse_number(typed);
  if (!number || *number < 0 || *number >= static_cast<double>(count) || *number != std::floor(*number)) return {};
  return static_cast<NodeId>(*number);
}

NodeId HostNumbers::number_of(std::string_view typed, std::size_t count) const {
  if (const auto found = find(typed, count)) return *found;
  refuse("expected a number from 0 to {}{}, got {}", count - 1,
         example_.empty() ? "" : " or a host's name, such as " + example_, excerpt(typed));
}

std::vector<NodeId> read_placement(const Path& file, const std::vector<std::string>& names) {
  PlacementReader reader(file, names);
  LineReader lines(file);
  for (std::string_view line; lines.next(line);)
    if (const Words words = words_of(line); !words.empty()) read_at(lines.place(), [&] { reader.read(words); });
  if (reader.hosts.empty()) refuse("{}: lists no host", file.string());
  if (const auto gap = std::ranges::find(reader.hosts, no_rank); gap != reader.hosts.end())
    refuse("{}: has no host for rank {}", file.string(), gap - reader.hosts.begin());
  return reader.hosts;
}

}  // namespace weft
