#include "workloads/ranks/goal_file.hpp"

#include <algorithm>
#include <limits>
#include <unordered_map>

#include "core/input_file.hpp"
#include "core/line_words.hpp"
#include "core/text.hpp"
#include "workloads/ranks/schedule_run.hpp"

namespace weft {
namespace {

constexpr std::string_view marks = ":{}";
constexpr std::string_view word_ends = ":{} \t;/#";

/// Splits lines into words and marks, and leaves out comments.
class Scanner {
 public:
  explicit Scanner(const Path& file) : lines(file) {}

  /// False at the end of the file.
  bool next_line() {
    std::string_view line;
    if (!lines.next(line)) return false;
    words.clear();
    while (!line.empty() && (is_in_comment_ || !(line.starts_with("//") || line.starts_with('#'))))
      line.remove_prefix(take(line));
    return true;
  }

  LineReader lines;
  std::vector<std::string_view> words;

 private:
  /// Returns the length of what it has taken.
  std::size_t take(std::string_view text) {
    if (is_in_comment_) {
      is_in_comment_ = !text.starts_with("*/");
      return is_in_comment_ ? 1 : 2;
    }
    if (text.starts_with("/*")) {
      is_in_comment_ = true;
      return 2;
    }
    if (text[0] == ' ' || text[0] == '\t' || text[0] == ';') return 1;
    const bool is_mark = marks.find(text[0]) != std::string_view::npos;
    std::string_view word = text.substr(0, is_mark ? 1 : text.find_first_of(word_ends, 1));
    // ATLAHS writes `cpu 3nic 0`.
    if (word.size() > 3 && word.ends_with("nic") && !words.empty() && words.back() == "cpu") word.remove_suffix(3);
    return words.emplace_back(word).size();
  }

  bool is_in_comment_ = false;
};

class GoalReader {
 public:
  explicit GoalReader(const Path& file) : file_(file), scanner_(file) { schedule_.files = {file}; }

  Schedule read() {
    while (scanner_.next_line()) {
      const bool closes = !scanner_.words.empty() && scanner_.words.back() == "}";
      try {
        read_line(LineWords(std::span(scanner_.words).first(scanner_.words.size() - (closes ? 1 : 0))));
        if (closes && rank_ == no_rank) refuse("this }} closes no rank");
      } catch (const InputError& error) {
        refuse("{}: {}", scanner_.lines.place(), error.what());
      }
      if (closes) close_rank();
    }
    if (rank_ != no_rank) refuse("{}: the file ends before the }} of rank {}", scanner_.lines.place(), rank_);
    if (schedule_.ranks == 0)
      refuse("{}: has no line `num_ranks N`, with which a GOAL schedule starts", file_.string());
    if (schedule_.size() == 0) refuse("{}: has no operation", file_.string());
    schedule_.close();
    return std::move(schedule_);
  }

 private:
  // Labels are kept as hashes, as a rank may have millions.
  struct Label {
    std::uint64_t hash;
    OperationId operation;
    auto operator<=>(const Label&) const = default;
  };
  struct Requirement {
    std::uint64_t later;
    std::uint64_t earlier;
    std::uint32_t line;
    bool on_start;
  };

  [[nodiscard]] std::uint32_t line() const { return static_cast<std::uint32_t>(scanner_.lines.line_number()); }

  void read_line(LineWords words) {
    if (schedule_.ranks == 0) return read_head(words);
    if (rank_ == no_rank && !words.is_at_end()) open_rank(words);
    words.skip("{");
    if (words.is_at_end()) return;
    LineWords labelled = words;
    const std::string_view label = labelled.word("a label");
    if (labelled.skip(":")) {
      labels_.push_back({stable_hash(label), schedule_.add(operation_in(labelled))});
    } else if (const bool on_start = labelled.skip("irequires"); on_start || labelled.skip("requires")) {
      requirements_.push_back({stable_hash(label), stable_hash(labelled.word("a label")), line(), on_start});
      labelled.expect_end();
    } else {
      schedule_.add(operation_in(words));
    }
  }

  /// Any other line up to here is a title.
  void read_head(LineWords words) {
    if (words.left() <= 3 && words.skip("rank")) refuse("expected `num_ranks N` before the first rank");
    if (!words.skip("num_ranks")) return expect_title(words.is_at_end() ? "" : words.word(""));
    schedule_.ranks = static_cast<Rank>(words.integer("a number of ranks", 1, most_ranks));
    words.expect_end();
    is_read_.resize(schedule_.ranks);
  }

  void open_rank(LineWords& words) {
    if (!words.skip("rank")) refuse("expected `rank N {{`, got {}", excerpt(words.word("")));
    rank_ = words.rank(schedule_.ranks);
    if (is_read_[rank_]) refuse("rank {} is given twice", rank_);
    is_read_[rank_] = true;
  }

  Operation operation_in(LineWords words) {
    Operation operation{.rank = rank_, .line = line()};
    if (words.skip("calc")) {
      operation.amount = 1e-9 * words.amount("a time in nanoseconds");
    } else if (const bool sends = words.skip("send"); sends || words.skip("recv")) {
      operation.kind = sends ? Operation::Kind::send : Operation::Kind::receive;
      operation.amount = size_in(words);
      const char* joint = sends ? "to" : "from";
      if (!words.skip(joint)) refuse("expected `{}` after the size", joint);
      operation.peer = !sends && words.skip("-1") ? any_rank : words.rank(schedule_.ranks);
    } else {
      const std::string_view word = words.word("send, recv or calc");
      refuse("expected send, recv, calc, `A requires B` or }}, got {}", excerpt(word));
    }
    while (!words.is_at_end()) read_option(words, operation);
    return operation;
  }

  static Bytes size_in(LineWords& words) {
    std::string_view size = words.word("a size");
    if (!words.skip("b") && (size.ends_with('b') || size.ends_with('B'))) size.remove_suffix(1);
    return LineWords({&size, 1}).amount("a size in bytes, as in 4096b");
  }

  /// ATLAHS's tags may have 20 digits, and it writes -1 as 4294967295.
  Tag tag_in(LineWords& words, bool may_be_any) {
    if (may_be_any && (words.skip("-1") || words.skip("4294967295"))) return any_tag;
    const std::string_view word = LineWords(words).word("a tag");
    if (!is_whole_number(word) || parse_number(word) < first_unnamed_tag)
      return words.index("a tag", first_unnamed_tag);
    const std::string_view digits = words.word("").substr(word.find_first_not_of('0'));
    return large_tags_.try_emplace(stable_hash(digits), first_unnamed_tag + large_tags_.size()).first->second;
  }

  void read_option(LineWords& words, Operation& operation) {
    if (words.skip("tag")) {
      operation.tag = tag_in(words, operation.kind == Operation::Kind::receive);
    } else if (words.skip("cpu")) {
      if (cpus_.size() > std::numeric_limits<std::uint16_t>::max()) refuse("the rank passes the limit of 65535 cpus");
      operation.cpu = cpus_.try_emplace(words.index("a cpu", any_tag), cpus_.size()).first->second;
    } else if (words.skip("nic")) {
      operation.nic = static_cast<std::uint8_t>(words.index("a nic", 256));
      if (operation.is_send()) schedule_.nics = std::max(schedule_.nics, operation.nic + 1U);
    } else {
      refuse("expected tag, cpu or nic, got {}", excerpt(words.word("")));
    }
  }

  [[noreturn]] void refuse_label(std::uint64_t hash, std::uint32_t at_line, std::string_view fault) const {
    Scanner again(file_);
    while (again.lines.line_number() < at_line && again.next_line()) continue;
    const auto word = std::ranges::find(again.words, hash, [](std::string_view each) { return stable_hash(each); });
    refuse("{}: the label {} {} in rank {}", again.lines.place(), excerpt(word == again.words.end() ? "" : *word),
           fault, rank_);
  }

  void close_rank() {
    std::ranges::sort(labels_);
    for (; !requirements_.empty(); requirements_.pop_front()) {
      const Requirement& requirement = requirements_.front();
      const auto operation_of = [&](std::uint64_t hash) {
        const auto label = std::ranges::lower_bound(labels_, hash, {}, &Label::hash);
        if (label == labels_.end() || label->hash != hash) refuse_label(hash, requirement.line, "names no operation");
        if (const auto twin = std::next(label); twin != labels_.end() && twin->hash == hash)
          refuse_label(hash, schedule_[twin->operation].line, "is given twice, and a dependency names it,");
        return label->operation;
      };
      schedule_.order(operation_of(requirement.earlier), {operation_of(requirement.later), requirement.on_start});
    }
    labels_.clear();
    cpus_ = {{0, 0}};
    rank_ = no_rank;
  }

  Path file_;
  Scanner scanner_;
  Schedule schedule_;
  std::vector<bool> is_read_;  ///< By rank.
  std::unordered_map<std::uint64_t, Tag> large_tags_;
  // Of the rank that is open.
  std::unordered_map<std::uint32_t, std::uint16_t> cpus_{{0, 0}};
  Rank rank_ = no_rank;
  std::deque<Label> labels_;
  std::deque<Requirement> requirements_;
};

struct GoalKeys {
  enum class SendOrder { in_order, at_once } send_order;

  static GoalKeys declare(ParameterReader& read) {
    return {.send_order = read.choice<SendOrder>(
                {.key = "send_order",
                 .preset = "in-order",
                 .choices = {"in-order", "at-once"},
                 .help = "Whether a GOAL rank's ready sends leave one after another, or share its link"})};
  }
};

std::unique_ptr<Program> goal_program(const network::Parameters& parameters, const Hosts& hosts) {
  const bool sends_in_order = parameters.read<GoalKeys>().send_order == GoalKeys::SendOrder::in_order;
  return std::make_unique<ScheduleProgram>(parameters, hosts, read_goal(parameters.workload.file), sends_in_order);
}

const Registration<WorkloadKind> schedule_kind({.name = "schedule",
                                                .own_keys = declarations_of<GoalKeys>(),
                                                .shared_keys = {"file", "size_scale", "placement", "eager_limit"},
                                                .make = goal_program});

}  // namespace

Schedule read_goal(const Path& file) { return GoalReader(file).read(); }

}  // namespace weft
