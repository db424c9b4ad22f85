#include <cmath>
#include <span>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "study/measured/benchmark_log.hpp"
#include "workloads/collectives/collective_keys.hpp"

namespace weft {
namespace {

/// By `CollectiveKind`.
constexpr std::array nccl_programs{"all_reduce_perf", "all_gather_perf", "reduce_scatter_perf", "alltoall_perf",
                                   "broadcast_perf",  "reduce_perf",     "sendrecv_perf"};

/// One run of one program. A log may hold several.
struct NcclTest {
  struct Row {
    Bytes size;
    Seconds time;
    std::string place;
  };

  std::string program{};
  std::map<std::string, Rank> ranks_by_server{};
  std::size_t timing_columns = 0;  ///< From the first time on. 0 before the header.
  bool has_root_column = false;
  std::vector<Row> rows{};
  // Of the last row.
  bool reduces = false;
  bool has_root = false;
  std::optional<Ratio> bus_over_algorithm{};
};

class NcclLog {
 public:
  NcclLog(const Path& file, const LogContext& context, MeasuredRows& found)
      : file_(file), lines_(file), context_(&context), found_(&found) {}

  void read() {
    const std::size_t before = found_->rows.size();
    for (std::string_view line; lines_.next(line);) read_at(lines_.place(), [&] { take(untagged(line)); });
    read_at(lines_.place(), [&] { close(false); });
    if (found_->rows.size() == before)
      refuse("{}: has no table of results, so nccl-tests did not get as far as its first size", file_.string());
    found_->implied.insert({{"workload", "collective"}, {"collective.algorithm", "nccl"}, {"placement", "spread"}});
  }

 private:
  void take(std::string_view line) {
    if (line.starts_with('#')) return take_comment(line, fields_of(line.substr(1)));
    std::vector<std::string> words = fields_of(line);
    if (test_.timing_columns == 0) return take_program(words);
    const bool starts_as_row =
        !words.empty() && parse_number(words[0]) && (words.size() == 1 || parse_number(words[1]));
    if (!starts_as_row && ends_as_row(words)) refuse_damaged_row();
    if (!starts_as_row) return;
    // Under NCCL_DEBUG, the library's own output can split a row in two.
    if (const std::size_t other = line.find(" NCCL "); other != std::string_view::npos) {
      if (words.size() > 2 && is_whole_number(words[1]))
        broken_row_ = fields_of(line.substr(0, line.rfind(" [", other)));
      return;
    }
    words.insert(words.begin(), broken_row_.begin(), broken_row_.end());
    broken_row_.clear();
    take_row(words);
  }

  [[nodiscard]] bool ends_as_row(const std::vector<std::string>& words) const {
    return words.size() > test_.timing_columns && test_.timing_columns >= 3 &&
           std::ranges::all_of(std::span(words).last(test_.timing_columns).subspan(1, 2), [](const std::string& word) {
             return word.find('.') < word.size() && parse_number(word);
           });
  }

  [[noreturn]] static void refuse_damaged_row() {
    refuse("the row is cut short, or mixed with other output; take it out, or run the test again");
  }

  void take_comment(std::string_view line, const std::vector<std::string>& words) {
    if (words.empty()) return;
    if (words.back() == "FAILED")
      refuse("the test has failed its own check of the data, so its times cannot be trusted");
    if (line.find("Avg bus bandwidth") != std::string_view::npos ||
        line.find("Out of bounds") != std::string_view::npos)
      return close(true);
    if (words[0] == "nThread" || line.find("test starting") != std::string_view::npos) close(false);
    if (line.find("concluded") == std::string_view::npos) take_program(words);
    if (words[0] == "Rank") take_rank(words);
    if (words[0] == "size") {
      const auto time = std::ranges::find_if(words, [](const std::string& word) { return word.ends_with("time"); });
      // A timestamp is a date and a time.
      test_.timing_columns = static_cast<std::size_t>(words.end() - time) + (words.back() == "timestamp" ? 1 : 0);
      test_.has_root_column = std::ranges::count(words, "root") > 0;
    }
  }

  void take_program(const std::vector<std::string>& words) {
    for (const std::string& word : words)
      if (const std::string name = replaced(Path(word).filename().string(), "_mpi", ""); name.ends_with("_perf"))
        test_.program = name;
  }

  void take_rank(const std::vector<std::string>& words) {
    const auto after = [&](const char* word) {
      const auto found = std::ranges::find(words, word);
      return words.end() - found < 2 ? std::string() : found[1];
    };
    if (!after("Group").empty() && after("Group") != "0")
      refuse("the ranks are split into groups, whose places weft does not read; give the times in a table");
    if (!after("on").empty()) ++test_.ranks_by_server[after("on")];
  }

  void take_row(const std::vector<std::string>& words) {
    if (words.size() < test_.timing_columns + 2 || test_.timing_columns < 3) refuse_damaged_row();
    const auto first = words.end() - static_cast<std::ptrdiff_t>(test_.timing_columns);
    const auto size = parse_number(words[0]);
    const auto microseconds = parse_number(first[0]);
    const auto gigabytes_per_second = parse_number(first[1]);
    const auto bus = parse_number(first[2]);
    if (!size || !microseconds || !gigabytes_per_second || !bus) refuse_damaged_row();
    // A vector of fewer elements than ranks is rounded down to nothing.
    if (*size == 0) return;
    if (!(std::abs(*size / *microseconds / 1e3 - *gigabytes_per_second) <= 0.02 * *gigabytes_per_second + 0.011))
      refuse_damaged_row();
    test_.rows.push_back({*size, *microseconds / 1e6, lines_.place()});
    test_.reduces = std::any_of(words.begin(), first, [](const std::string& word) {
      return is_one_of(word.substr(0, 3), {"sum", "pro", "min", "max", "avg", "mul"});
    });
    test_.has_root = test_.has_root_column && is_whole_number(first[-1]);
    if (*gigabytes_per_second >= 1) test_.bus_over_algorithm = *bus / *gigabytes_per_second;
  }

  /// Older logs do not name their program, but their columns rule out most.
  [[nodiscard]] bool fits_columns(CollectiveKind kind, double ranks) const {
    const Collective collective{kind, Algorithm::ring, static_cast<Rank>(ranks), 1};
    const bool reduces =
        kind == CollectiveKind::all_reduce || kind == CollectiveKind::reduce_scatter || kind == CollectiveKind::reduce;
    const bool fits_ratio =
        !test_.bus_over_algorithm || std::abs(*test_.bus_over_algorithm - collective.bus_size()) < 0.02;
    return (reduces == test_.reduces || kind == CollectiveKind::send_receive) &&
           collective.has_root() == test_.has_root && fits_ratio;
  }

  [[nodiscard]] CollectiveKind kind(double ranks) const {
    if (const auto* named = std::ranges::find(nccl_programs, test_.program); named != nccl_programs.end())
      return static_cast<CollectiveKind>(named - nccl_programs.begin());
    if (!test_.program.empty())
      refuse("weft has no collective for {}; it reads {}", excerpt(test_.program),
             listed({nccl_programs.begin(), nccl_programs.end()}, "and"));
    std::vector<std::string> fitting;
    for (std::size_t each = 0; each < collective_names.size(); ++each)
      if (fits_columns(static_cast<CollectiveKind>(each), ranks)) fitting.emplace_back(collective_names.at(each));
    if (fitting.empty()) refuse("the log does not name its collective, and its columns fit none that weft has");
    if (fitting.size() > 1 && std::ranges::count(fitting, context_->kind) == 0)
      refuse("the log does not name its collective, which may be {}; set collective.kind", listed(fitting));
    const std::string& name = fitting.size() == 1 ? fitting.front() : *context_->kind;
    return static_cast<CollectiveKind>(std::ranges::find(collective_names, name) - collective_names.begin());
  }

  /// Those that a log without a list of its ranks leaves to the scenario are missing.
  std::vector<std::pair<std::string, Value>> layout() {
    if (test_.ranks_by_server.empty()) return {};
    const Rank each = test_.ranks_by_server.begin()->second;
    for (const auto& [server, ranks] : test_.ranks_by_server)
      if (ranks != each)
        refuse("{} has {} ranks and another server {}; weft reads logs with as many on each", excerpt(server), ranks,
               each);
    Value& gpus = found_->implied["server.gpus"];
    gpus = std::max(gpus, Value(static_cast<double>(each)));
    const auto servers = static_cast<double>(test_.ranks_by_server.size());
    return {{"servers", servers}, {"collective.ranks", servers * each}};
  }

  void close(bool has_ending) {
    if (test_.timing_columns == 0 && test_.ranks_by_server.empty()) return;
    if (!has_ending)
      found_->cautions.insert(
          fmt::format("{}: a test is cut short here, after {}", lines_.place(), count_of(test_.rows.size(), "row")));
    if (!test_.rows.empty()) add_rows();
    test_ = {};
    broken_row_.clear();
  }

  void add_rows() {
    auto keys = layout();
    const auto ranks = keys.empty() ? context_->ranks : std::get<double>(keys.back().second);
    if (!ranks) refuse("the log does not list its ranks; set collective.ranks, or servers and server.gpus");
    const CollectiveKind own = kind(*ranks);
    keys.emplace(keys.begin(), "collective.kind", collective_names.at(static_cast<std::size_t>(own)));
    for (const auto& [size, time, place] : test_.rows) {
      MeasuredRow& row = found_->rows.emplace_back(MeasuredRow{keys, {{"completion_time", time}}, place});
      row.keys.emplace_back("collective.size", size);
      // The log's own figure has only two decimals.
      row.values.push_back(
          {"bus_bandwidth", Collective{own, Algorithm::ring, static_cast<Rank>(*ranks), size}.bus_size() / time, true});
    }
  }

  Path file_;
  LineReader lines_;
  const LogContext* context_;
  MeasuredRows* found_;
  NcclTest test_;
  std::vector<std::string> broken_row_;
};

}  // namespace

bool is_from_nccl_tests(std::string_view line) {
  const auto has = [&](const char* text) { return line.find(text) != std::string_view::npos; };
  return has(" NCCL WARN ") ||
         (line.starts_with('#') && (has("nThread") || has("nccl-tests version") || (has("algbw") && has("count"))));
}

void read_nccl_tests(const Path& file, const LogContext& context, MeasuredRows& found) {
  NcclLog(file, context, found).read();
}

}  // namespace weft
