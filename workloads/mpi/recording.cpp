// What recorder/recorder.c writes. docs/guide/mpi.md has the format.

#include <map>
#include <unordered_map>

#include "core/input_file.hpp"
#include "core/line_words.hpp"
#include "core/text.hpp"
#include "workloads/mpi/collective_call.hpp"
#include "workloads/mpi/mpi_files.hpp"

namespace weft {
namespace {

using enum Operation::Kind;

constexpr std::int64_t format_version = 1;
constexpr std::int64_t largest_number = std::int64_t{1} << 53U;

/// Those of all ranks. A communicator is known by its members, and by how many with the same members came before it.
class CommunicatorTable {
 public:
  /// Members that are a stride apart.
  struct Run {
    Rank first;
    Rank count;
    std::int64_t stride;
    auto operator<=>(const Run&) const = default;
  };

  /// All of one rank's calls come before those of the next.
  Communicator next(const std::vector<Run>& runs, Rank rank, Rank ranks) {
    Group& group = groups_[runs];
    if (group.members.empty()) list_members(group, runs, ranks);
    if (std::exchange(group.last_rank, rank) != rank) group.made = 0;
    const std::size_t earlier = group.made++;
    if (earlier == group.contexts.size()) group.contexts.push_back(2 * count_++);
    const auto own = group.places.find(rank);
    if (own == group.places.end()) refuse("the rank is not among the communicator's members");
    return {group.members, own->second, group.contexts[earlier]};
  }

 private:
  struct Group {
    std::vector<Rank> members;
    std::unordered_map<Rank, Rank> places;
    std::vector<Context> contexts;
    Rank last_rank = no_rank;
    std::size_t made = 0;  ///< By that rank.
  };

  static void list_members(Group& group, const std::vector<Run>& runs, Rank ranks) {
    for (const Run& run : runs)
      for (Rank step = 0; step < run.count; ++step) {
        const std::int64_t member = run.first + step * run.stride;
        if (member < 0 || member >= ranks || !group.places.emplace(member, group.members.size()).second)
          refuse("expected each member once, and from 0 to {}, got {}", ranks - 1, member);
        group.members.push_back(static_cast<Rank>(member));
      }
  }

  std::map<std::vector<Run>, Group> groups_;
  Context count_ = 0;
};

std::optional<CollectiveCall::Kind> collective_named(std::string_view name) {
  using enum CollectiveCall::Kind;
  static const std::map<std::string_view, CollectiveCall::Kind> kinds{
      {"barrier", barrier},       {"bcast", broadcast},     {"reduce", reduce},
      {"allreduce", all_reduce},  {"scan", scan},           {"allgather", all_gather},
      {"allgatherv", all_to_all}, {"alltoall", all_to_all}, {"reduce_scatter", all_to_all},
      {"gather", gather},         {"scatter", scatter}};
  const auto found = kinds.find(name);
  return found == kinds.end() ? std::nullopt : std::optional(found->second);
}

[[noreturn]] void refuse_call(std::string_view name) {
  refuse("the program calls {}, which weft cannot replay", one_line(replaced(name, "-", " ")));
}

[[noreturn]] void refuse_unfinished(const Path& file) {
  refuse("{}: ends before MPI_Finalize; did the program fail?", file.string());
}

class RankReader {
 public:
  RankReader(Schedule& schedule, CommunicatorTable& all, Rank rank)
      : schedule_(&schedule), all_(&all), chain_(schedule, rank) {}

  void read(LineWords words, std::size_t line) {
    chain_.line = static_cast<std::uint32_t>(line);
    if (!std::exchange(has_begun_, true)) return read_head(words);
    if (has_ended_) refuse("expected the end of the file after `end`");
    chain_.compute(words.amount("a time in nanoseconds") / 1e9);
    const std::string_view call = words.word("a call");
    if (call == "start")
      start_request(words);
    else if (call == "wait" || call == "cancelled" || call == "free")
      end_request(call, words);
    else if (call == "probe")
      probe(words);
    else if (call == "communicator")
      add_communicator(words);
    else if (call == "unsupported")
      refuse_call(words.word("a name"));
    else if (call == "end")
      finish();
    else
      block(call, words);
    words.expect_end();
  }

  [[nodiscard]] bool has_ended() const { return has_ended_; }

 private:
  struct Request {
    std::optional<OperationId> operation;  ///< None if there is nothing to wait for.
    std::span<const Rank> members{};       ///< Of a receive's communicator.
  };
  using Probed = std::tuple<Rank, Tag, Context>;

  void read_head(LineWords words) {
    if (!words.skip(recording_mark)) refuse("expected `{}`, with which `weft record` starts a file", recording_mark);
    words.integer("a format", format_version, format_version);
    const Rank rank = words.rank(most_ranks);
    const std::int64_t ranks = words.integer("a count of ranks", 1, most_ranks);
    if (rank != chain_.rank() || ranks != schedule_->ranks)
      refuse("is of rank {} of {}, but is file {} of {}; a recording needs the file of each rank, and no other", rank,
             ranks, chain_.rank() + 1, schedule_->ranks);
  }

  void add_communicator(LineWords& words) {
    const Rank ranks = schedule_->ranks;
    words.integer("the next communicator's number", std::ssize(communicators_), std::ssize(communicators_));
    std::vector<CommunicatorTable::Run> runs;
    while (!words.is_at_end())
      runs.push_back({words.rank(ranks), words.index("a count", ranks + 1),
                      words.integer("a stride", -std::int64_t{ranks}, ranks)});
    communicators_.push_back(all_->next(runs, chain_.rank(), ranks));
  }

  const Communicator& communicator_in(LineWords& words) const {
    return communicators_[words.index("a communicator", communicators_.size())];
  }

  static Envelope envelope_in(LineWords& words, std::span<const Rank> members, Context context, bool may_be_any) {
    const std::int64_t least = may_be_any ? -1 : 0;
    const std::int64_t peer = words.integer("a rank", least, std::ssize(members) - 1);
    const auto tag = static_cast<Tag>(words.integer("a tag", least, first_unnamed_tag - 1));
    return {peer < 0 ? any_rank : members[static_cast<std::size_t>(peer)], tag, context};
  }

  static std::vector<Bytes> sizes_in(LineWords& words, std::size_t members) {
    std::vector<Bytes> sizes(words.index("a count of sizes", members + 1));
    if (sizes.size() > 1 && sizes.size() < members) refuse("expected 0, 1 or {} sizes, got {}", members, sizes.size());
    for (Bytes& size : sizes) size = words.amount("a size");
    return sizes;
  }

  Request collective(CollectiveCall::Kind kind, LineWords& words, bool blocks) {
    const Communicator& communicator = communicator_in(words);
    const auto number = static_cast<Tag>(words.integer("a collective's number", 0, largest_number));
    CollectiveCall call{.kind = kind, .root = words.rank(communicator.members.size())};
    call.sent = sizes_in(words, communicator.members.size());
    call.received = sizes_in(words, communicator.members.size());
    if (!blocks) return {start(chain_, communicator, call, number)};
    run(chain_, communicator, call, number);
    return {};
  }

  Request issue(std::string_view call, LineWords& words, bool blocks) {
    const bool receives = call == "recv";
    if (!receives && call != "send" && call != "ssend" && call != "bsend") {
      const auto kind = collective_named(call);
      if (!kind) refuse("expected a call, got {}", excerpt(call));
      return collective(*kind, words, blocks);
    }
    const Communicator& communicator = communicator_in(words);
    const Envelope envelope = envelope_in(words, communicator.members, communicator.context, receives);
    if (receives && probed_.extract({envelope.peer, envelope.tag, envelope.context})) return {};
    if (receives) return {chain_.issue(receive, envelope), communicator.members};
    const OperationId id = chain_.issue(call == "ssend" ? synchronous_send : send, envelope, words.amount("a size"));
    return {call == "bsend" ? std::nullopt : std::optional(id)};
  }

  void block(std::string_view call, LineWords& words) {
    if (const Request request = issue(call, words, true); request.operation) chain_.wait(*request.operation);
  }

  void start_request(LineWords& words) {
    const std::int64_t number = words.integer("a request", 1, largest_number);
    const std::string_view call = words.word("a call");
    if (!requests_.emplace(number, issue(call, words, false)).second) refuse("request {} is open already", number);
  }

  void end_request(std::string_view how, LineWords& words) {
    const std::int64_t number = words.integer("a request", 1, largest_number);
    const auto entry = requests_.extract(number);
    if (!entry) refuse("request {} is not open", number);
    const auto [id, members] = entry.mapped();
    if (!id || how == "free") return;
    if (how == "cancelled") return take_back(*id);
    if (!words.is_at_end()) {
      // What a wildcard has matched.
      Operation& operation = (*schedule_)[*id];
      const Envelope matched = envelope_in(words, members, operation.context, false);
      std::tie(operation.peer, operation.tag) = std::pair(matched.peer, matched.tag);
      if (const auto probe = probed_.find({matched.peer, matched.tag, matched.context});
          probe != probed_.end() && probe->second < *id) {
        probed_.erase(probe);
        take_back(*id);
      }
    }
    chain_.wait(*id);
  }

  /// A probe waits for its message. It stands in for the receive that takes the message later.
  void probe(LineWords& words) {
    const Communicator& communicator = communicator_in(words);
    const Envelope envelope = envelope_in(words, communicator.members, communicator.context, false);
    if (const auto [entry, is_new] = probed_.try_emplace({envelope.peer, envelope.tag, envelope.context}); is_new)
      chain_.wait(entry->second = chain_.issue(receive, envelope));
  }

  void take_back(OperationId id) {
    (*schedule_)[id].kind = compute;
    (*schedule_)[id].amount = 0;
  }

  void finish() {
    // A program may leave a receive open for a message that never comes.
    for (const auto& [number, request] : requests_)
      if (!request.members.empty()) take_back(*request.operation);
    chain_.finish();
    has_ended_ = true;
  }

  Schedule* schedule_;
  CommunicatorTable* all_;
  OperationChain chain_;
  std::vector<Communicator> communicators_;
  std::unordered_map<std::int64_t, Request> requests_;
  std::map<Probed, OperationId> probed_;
  bool has_begun_ = false;
  bool has_ended_ = false;
};

}  // namespace

void check_recording(const std::vector<Path>& files) {
  for (const Path& file : files) {
    bool has_ended = false;
    for_each_line(file, [&](std::string_view line, std::size_t /*number*/) {
      if (line.find(" unsupported ") != std::string_view::npos) refuse_call(words_of(line).back());
      has_ended = line.ends_with(" end");
    });
    if (!has_ended) refuse_unfinished(file);
  }
}

Schedule read_recording(const std::vector<Path>& files) {
  Schedule schedule;
  schedule.files = files;
  schedule.ranks = static_cast<Rank>(files.size());
  CommunicatorTable communicators;
  for (Rank rank = 0; rank < schedule.ranks; ++rank) {
    RankReader reader(schedule, communicators, rank);
    for_each_line(files[rank], [&](std::string_view line, std::size_t number) {
      const std::vector<std::string_view> words = words_of(line);
      reader.read(LineWords(words), number);
    });
    if (!reader.has_ended()) refuse_unfinished(files[rank]);
  }
  schedule.remarks.emplace_back(
      "its ranks compute for as long as they did when they were recorded, whatever host_speed is");
  return schedule;
}

}  // namespace weft
