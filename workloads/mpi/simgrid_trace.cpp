// A line is a rank, an action and its arguments, as SimGrid's `smpirun -trace-ti` writes them.

#include <algorithm>
#include <numeric>

#include "core/input_file.hpp"
#include "core/text.hpp"
#include "workloads/mpi/mpi_files.hpp"
#include "workloads/mpi/open_requests.hpp"
#include "workloads/mpi/trace_census.hpp"
#include "workloads/mpi/trace_line.hpp"

namespace weft {
namespace {

using enum Operation::Kind;

constexpr Tag sendrecv_tag = first_unnamed_tag;
constexpr OpenRequests::Key of_a_collective{no_rank, no_rank, TraceLine::collective_tag};

/// Visits each line that has an action, which is in lower case. Lines of text above a file's first are its title.
void for_each_action(
    const std::vector<Path>& files,
    const std::function<void(const Path&, std::size_t line, Rank, const std::string& action, LineWords)>& visit) {
  for (const Path& file : files) {
    bool has_begun = false;
    for_each_line(file, [&](std::string_view line, std::size_t number) {
      const std::vector<std::string_view> all = words_of(line);
      if (all.empty() || (!has_begun && !parse_number(all.front()))) return expect_title(line);
      has_begun = true;
      LineWords words(all);
      const Rank rank = words.rank(most_ranks);
      const std::string action = lower_case(words.word("an action"));
      visit(file, number, rank, action, words);
    });
    if (!has_begun)
      refuse("{}: has no line of a trace, such as `0 init`, nor does it list files that exist", file.string());
  }
}

bool is_send(std::string_view action) {
  return is_one_of(action, {"send", "isend", "ssend", "issend", "bsend", "ibsend"});
}
bool is_receive(std::string_view action) { return action == "recv" || action == "irecv"; }

void count_messages(TraceCensus& census, Rank rank, const std::string& action, TraceLine line) {
  if (is_send(action)) census.count_send(rank, line.peer(), false);
  if (is_receive(action)) census.count_receive(line.peer(), rank, false);
  if (action != "sendrecv") return;
  line.count();
  census.count_send(rank, line.peer(), true);
  line.count();
  census.count_receive(line.peer(), rank, true);
}

/// Returns the file of each rank.
std::vector<Path> survey(const std::string& trace, const std::vector<Path>& files, TraceCensus& census) {
  std::vector<Path> found;
  for_each_action(files, [&](const Path& file, std::size_t /*line*/, Rank rank, const std::string& action,
                             LineWords words) {
    if (rank >= found.size()) found.resize(rank + 1);
    if (found[rank].empty()) found[rank] = file;
    if (found[rank].native() != file.native())
      refuse("rank {} is also in {}; are these the files of two recordings?", rank, found[rank].filename().string());
    count_messages(census, rank, action, TraceLine(words, most_ranks, 1));
  });
  if (const auto gap = std::ranges::find(found, Path()); gap != found.end())
    refuse("{}: has lines of rank {}, but none of rank {}", trace, found.size() - 1, gap - found.begin());
  return found;
}

class Process {
 public:
  Process(Schedule& schedule, Communicator world, const TraceCensus& census, const MpiSettings& settings)
      : settings_(&settings),
        census_(&census),
        world_(world),
        chain_(schedule, world.own),
        requests_(schedule, chain_, settings.partial_waitall) {}
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process() = default;

  /// Returns whether the action is one of communication.
  bool act(const std::string& action, TraceLine line, std::size_t number) {
    chain_.line = static_cast<std::uint32_t>(number);
    if (action != "wait" && action != "waitall") requests_.end_waits();
    if (is_one_of(action, {"init", "finalize", "location", "comm_size", "comm_dup"})) return false;
    const bool communicates = action != "compute" && action != "sleep";
    if (communicates)
      communicate(action, line);
    else
      chain_.compute(action == "sleep" ? line.amount("a time in seconds")
                                       : line.amount("flops") / settings_->host_speed);
    line.expect_end();
    return communicates;
  }

  /// Returns a request that is never waited for, if there is one.
  std::optional<OperationId> finish() {
    chain_.finish();
    return requests_.finish();
  }

 private:
  void communicate(const std::string& action, TraceLine& line) {
    if (is_send(action)) return send_message(action, line);
    if (is_receive(action)) return receive_message(action == "recv", line);
    if (action == "sendrecv") return send_and_receive(line);
    if (action == "wait") return requests_.wait(request_in(line));
    if (action == "test") return requests_.test(request_in(line));
    if (action == "waitall")
      return requests_.wait_for_all(line.is_at_end() ? Schedule::most_operations : request_count(line));
    if (action == "waitany") return requests_.wait_for_any(request_count(line));
    take_part(action, line);
  }

  static std::size_t request_count(TraceLine& line) {
    return line.index("a count of requests", Schedule::most_operations);
  }

  static OpenRequests::Key request_in(TraceLine& line) {
    const OpenRequests::Key key{line.peer(), line.peer(), line.tag()};
    return std::get<2>(key) == TraceLine::collective_tag ? of_a_collective : key;
  }

  [[nodiscard]] Envelope to(Rank peer, Tag tag) const {
    return {peer, census_->drops_tags(world_.own, peer) ? sendrecv_tag : tag, 0};
  }
  [[nodiscard]] Envelope from(Rank peer, Tag tag) const {
    return {peer, census_->drops_tags(peer, world_.own) ? any_tag : tag, 0};
  }

  void send_message(const std::string& action, TraceLine& line) {
    const Rank peer = line.peer();
    const Tag tag = line.tag();
    const double count = line.count();
    const Bytes size = line.type().times(peer == no_rank ? 0 : count);
    if (peer != no_rank && tag >= first_unnamed_tag) refuse("a send needs a tag of at least 0");
    std::optional<OperationId> id;
    if (peer != no_rank) id = chain_.issue(action.ends_with("ssend") ? synchronous_send : send, to(peer, tag), size);
    if (action.ends_with("bsend")) id.reset();
    if (action.starts_with('i'))
      requests_.add({world_.own, peer, tag}, id);
    else if (id)
      chain_.wait(*id);
  }

  /// It takes whatever size is sent.
  void receive_message(bool blocks, TraceLine& line) {
    const Rank peer = line.peer();
    const Tag tag = line.tag();
    if (!line.is_at_end()) line.count();
    line.type();
    std::optional<OperationId> id;
    if (peer != no_rank || !census_->has_null_receives(world_.own)) id = chain_.issue(receive, from(peer, tag));
    if (!blocks)
      requests_.add({peer, world_.own, tag}, id);
    else if (id)
      chain_.wait(*id);
  }

  void send_and_receive(TraceLine& line) {
    const double count = line.count();
    const Rank destination = line.peer();
    line.count();
    const OperationId received = chain_.issue(receive, from(line.peer(), sendrecv_tag));
    const Bytes size = line.type().times(count);
    line.type();
    if (destination != no_rank) chain_.call(send, to(destination, sendrecv_tag), size);
    chain_.wait(received);
  }

  void take_part(const std::string& action, TraceLine& line) {
    const bool blocks = !action.starts_with('i');
    const auto read = collective_reader(std::string_view(action).substr(blocks ? 0 : 1));
    if (read == nullptr)
      refuse("weft cannot replay the action {} from such a trace; {}", excerpt(action), use_the_recorder);
    if (settings_->communicators != Communicators::world && world_.members.size() > 1)
      refuse(
          "the trace does not say among which ranks this {} ran; if every collective ran among all, set "
          "`communicators: world`, and otherwise {}",
          action, use_the_recorder);
    const CollectiveCall call = read(line, world_.own);
    if (blocks)
      run(chain_, world_, call, collectives_++);
    else
      requests_.add(of_a_collective, start(chain_, world_, call, collectives_++));
    chain_.compute(line.flops / settings_->host_speed);
  }

  const MpiSettings* settings_;
  const TraceCensus* census_;
  Communicator world_;
  OperationChain chain_;
  OpenRequests requests_;
  Tag collectives_ = 0;
};

}  // namespace

Schedule read_simgrid_trace(const std::vector<Path>& files, const MpiSettings& settings) {
  Schedule schedule;
  TraceCensus census;
  schedule.files = survey(settings.file, files, census);
  schedule.ranks = static_cast<Rank>(schedule.files.size());
  read_at(settings.file, [&] { census.check(); });
  std::vector<Rank> world(schedule.ranks);
  std::iota(world.begin(), world.end(), 0);
  std::deque<Process> processes;
  for (const Rank rank : world) processes.emplace_back(schedule, Communicator{world, rank, 0}, census, settings);

  Bytes default_type = 1;
  bool communicates = false;
  for_each_action(
      files, [&](const Path& /*file*/, std::size_t line, Rank rank, const std::string& action, LineWords words) {
        // SimGrid's rule: a count without a type is of bytes, or of doubles if `init` has an argument.
        if (action == "init") default_type = words.is_at_end() ? 1 : 8;
        communicates = processes[rank].act(action, {words, schedule.ranks, default_type}, line) || communicates;
      });
  for (const Rank rank : world)
    if (const auto open = processes[rank].finish())
      refuse("{}:{}: the request is never waited for. SimGrid leaves out calls such as MPI_Waitsome; {}",
             schedule.files[rank].string(), schedule[*open].line, use_the_recorder);
  if (!communicates && schedule.ranks > 1)
    refuse("{}: has no message. SimGrid leaves out a Sendrecv that has MPI_PROC_NULL on one side; {}", settings.file,
           use_the_recorder);
  schedule.remarks.push_back("its ranks compute at " + format_quantity(settings.host_speed, Unit::flops));
  return schedule;
}

}  // namespace weft
