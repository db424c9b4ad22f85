#include <array>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "study/measured/benchmark_log.hpp"

namespace weft {
namespace {

struct OsuTest {
  const char* title;
  const char* kind;
  bool has_size_per_peer = false;
  /// Of a test of bandwidth, which the log sums over so many directions.
  double directions = 0;
};

constexpr std::array<OsuTest, 9> osu_tests{{{"Latency", "send-receive"},
                                            {"Bandwidth", "send-receive", false, 1},
                                            {"Bi-Directional Bandwidth", "send-receive", false, 2},
                                            {"Allreduce Latency", "all-reduce"},
                                            {"Allgather Latency", "all-gather", true},
                                            {"Reduce_scatter Latency", "reduce-scatter"},
                                            {"All-to-All Personalized Exchange Latency", "all-to-all", true},
                                            {"Broadcast Latency", "broadcast"},
                                            {"Reduce Latency", "reduce"}}};
/// The messages that a test of bandwidth has under way, unless it was told otherwise.
constexpr double osu_window = 64;

class OsuLog {
 public:
  OsuLog(const Path& file, const LogContext& context, MeasuredRows& found)
      : file_(file), lines_(file), context_(&context), found_(&found) {}

  void read() {
    const std::size_t before = found_->rows.size();
    for (std::string_view line; lines_.next(line);) read_at(lines_.place(), [&] { take(untagged(line)); });
    if (found_->rows.size() == before)
      refuse("{}: has no table of results, so the benchmark did not get as far as its first size", file_.string());
    found_->implied.insert({{"workload", "collective"}, {"collective.algorithm", "mpi"}, {"placement", "spread"}});
  }

 private:
  void take(std::string_view line) {
    const std::vector<std::string> words = fields_of(line);
    if (is_from_osu(line)) return take_title(line);
    if (test_ == nullptr || words.empty() || !is_whole_number(words[0])) return;
    if (words.size() > 1 && !parse_number(words[1])) return;
    if (first_row_.empty()) first_row_ = words;
    const auto decimals = [](const std::string& word) { return word.size() - std::min(word.size(), word.find('.')); };
    if (words.size() < std::max<std::size_t>(2, first_row_.size()) || decimals(words[1]) < decimals(first_row_[1]))
      refuse("the row is cut short; take it out, or run the benchmark again");
    take_row(parse_number(words[0]).value(), parse_number(words[1]).value());
  }

  /// As in `# OSU MPI-CUDA Allreduce Latency Test v7.3`.
  void take_title(std::string_view line) {
    line = trimmed(line.substr(line.find("OSU") + 3));
    const std::string_view title =
        trimmed(line.substr(0, line.rfind(" Test")).substr(std::min(line.find(' '), line.rfind(" Test"))));
    const auto* known =
        std::ranges::find_if(osu_tests, [&](const OsuTest& test) { return same_name(test.title, title); });
    if (known == osu_tests.end())
      refuse(
          "weft has no workload for OSU's {}; it reads osu_latency, osu_bw, osu_bibw, and the blocking forms of "
          "its own collectives",
          excerpt(title));
    test_ = known;
    first_row_.clear();
  }

  void take_row(Bytes size, double value) {
    const bool is_pair = std::string_view(test_->kind) == "send-receive";
    if (!is_pair && !context_->ranks)
      refuse("OSU's log does not say how many ranks ran; set collective.ranks, or servers and server.gpus");
    const double ranks = is_pair ? 2 : *context_->ranks;
    MeasuredRow row{{{"collective.kind", test_->kind}, {"collective.ranks", ranks}}, {}, lines_.place()};
    if (test_->directions > 0) {
      row.keys.emplace_back("collective.window", osu_window);
      row.values.push_back({"bus_bandwidth", value * 1e6 / test_->directions});
    } else {
      row.values.push_back({"completion_time", value / 1e6});
    }
    row.keys.emplace_back("collective.size", test_->has_size_per_peer ? size * ranks : size);
    found_->rows.push_back(std::move(row));
  }

  Path file_;
  LineReader lines_;
  const LogContext* context_;
  MeasuredRows* found_;
  const OsuTest* test_ = nullptr;
  std::vector<std::string> first_row_;
};

}  // namespace

bool is_from_osu(std::string_view line) {
  return line.starts_with("# OSU ") && line.find(" Test") != std::string_view::npos;
}

void read_osu(const Path& file, const LogContext& context, MeasuredRows& found) { OsuLog(file, context, found).read(); }

}  // namespace weft
