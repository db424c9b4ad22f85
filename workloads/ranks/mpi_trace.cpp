// A line is a rank, an action and its arguments, as SimGrid's `smpirun -trace-ti` writes them.

#include <algorithm>
#include <array>

#include "core/csv.hpp"
#include "core/text.hpp"
#include "workloads/ranks/line_words.hpp"
#include "workloads/ranks/mpi_rank.hpp"

namespace weft {
namespace {

using enum Operation::Kind;

/// By SimGrid's numbers for MPI's types, from MPI_DOUBLE to MPI_COUNT.
constexpr auto type_sizes = std::to_array<Bytes>(
    {8, 4,  1,  2, 8, 4, 1,  8,  1, 1, 2, 4,  8, 8,  16, 4, 1, 1, 2, 4,  8,  1, 2, 4,  8,  8, 16, 32, 8, 8,
     8, 16, 16, 8, 8, 8, 16, 16, 4, 4, 8, 16, 8, 16, 16, 4, 2, 4, 8, 16, 32, 1, 8, 16, 32, 0, 0,  1,  8, 8});

/// One line, from its arguments on.
class Call : public LineWords {
 public:
  Call(LineWords words, MpiRank& of, Rank all, Bytes default_type)
      : LineWords(words), process(&of), ranks(all), default_type_(default_type) {}

  double count() { return amount("a count"); }
  /// One for each rank.
  std::vector<double> counts() {
    std::vector<double> all(ranks);
    for (double& each : all) each = amount("a count for each rank");
    return all;
  }
  /// MPI_ANY_SOURCE and MPI_PROC_NULL have numbers below 0, and are both `no_rank` here.
  Rank peer() {
    const std::int64_t number = integer("a rank", -1000, std::int64_t{ranks} - 1);
    return number < 0 ? no_rank : static_cast<Rank>(number);
  }
  Tag tag() {
    const std::int64_t number = integer("a tag", -1000, collective_tag - 1);
    return number < 0 ? any_tag : static_cast<Tag>(number);
  }
  Rank root() { return is_at_end() ? 0 : rank(ranks); }
  Bytes type() {
    if (is_at_end()) return default_type_;
    const std::int64_t number = integer("a datatype", -1, 1'000'000);
    if (number < 0 || number >= std::ssize(type_sizes))
      refuse("the trace does not give the size of a derived datatype; record a program that sends plain ones");
    return type_sizes.at(static_cast<std::size_t>(number));
  }

  MpiRank* process;
  Rank ranks;
  double flops = 0;  ///< That follow the call.

 private:
  Bytes default_type_;
};

template <Operation::Kind Action, bool Blocks>
void point_to_point(Call& call) {
  const Rank peer = call.peer();
  const Tag tag = call.tag();
  // A receive takes whatever size is sent.
  const double count = Action == receive ? 0 : call.count();
  const Bytes size = Action == receive ? 0 : count * call.type();
  if (Action != receive && peer == no_rank) return;
  if (Action != receive && tag == any_tag) refuse("a send needs a tag of at least 0");
  (call.process->*(Blocks ? &MpiRank::call : &MpiRank::request))(Action, peer, tag, size);
}

void wait(Call& call) {
  const Rank from = call.peer();
  const Rank to = call.peer();
  call.process->wait(from, to, call.tag());
}

void send_and_receive(Call& call) {
  const double count = call.count();
  const Rank to = call.peer();
  call.count();
  const Rank from = call.rank(call.ranks);
  // The trace leaves its tags out.
  call.process->send_and_receive(to, from, 0, count * call.type());
}

void broadcast(Call& call) {
  const double count = call.count();
  const Rank root = call.root();
  call.process->broadcast(root, count * call.type());
}

void reduce(Call& call) {
  const double count = call.count();
  call.flops = call.amount("flops");
  const Rank root = call.root();
  call.process->reduce(root, count * call.type());
}

void all_reduce(Call& call) {
  const double count = call.count();
  call.flops = call.amount("flops");
  call.process->all_reduce(count * call.type());
}

void scan(Call& call) {
  const double count = call.count();
  call.flops = call.amount("flops");
  const Bytes size = count * call.type();
  const Rank own = call.process->rank();
  call.process->exchange([&](Rank peer) { return peer > own ? std::optional(size) : std::nullopt; },
                         [&](Rank peer) { return peer < own; });
}

/// Of a call whose second count is that of what it receives.
double count_sent(Call& call) {
  const double count = call.count();
  call.count();
  return count;
}

void all_gather(Call& call) {
  const double count = count_sent(call);
  call.process->all_gather(count * call.type());
}

void all_gather_varied(Call& call) {
  const double count = call.count();
  call.counts();
  const Bytes size = count * call.type();
  call.process->exchange_pairwise([&](Rank) { return size; });
}

void all_to_all(Call& call) {
  const double count = count_sent(call);
  const Bytes size = count * call.type();
  call.process->exchange_pairwise([&](Rank) { return size; });
}

void send_to_each(Call& call, const std::vector<double>& counts) {
  const Bytes type = call.type();
  call.process->exchange_pairwise([&](Rank peer) { return counts[peer] * type; });
}

void all_to_all_varied(Call& call) {
  call.count();
  const std::vector<double> counts = call.counts();
  call.count();
  call.counts();
  send_to_each(call, counts);
}

void reduce_scatter(Call& call) {
  const std::vector<double> counts = call.counts();
  call.flops = call.amount("flops");
  send_to_each(call, counts);
}

void gather_to_root(Call& call, double count) {
  const Rank root = call.root();
  if (root != call.process->rank()) return call.process->call(send, root, collective_tag, count * call.type());
  call.process->exchange([](Rank) { return std::nullopt; }, [](Rank) { return true; });
}

void gather_varied(Call& call) {
  const double count = call.count();
  call.counts();
  gather_to_root(call, count);
}

void scatter_from_root(Call& call, const std::function<double(Rank)>& count_for) {
  const Rank root = call.root();
  if (root != call.process->rank()) return call.process->call(receive, root, collective_tag, 0);
  const Bytes type = call.type();
  call.process->exchange([&](Rank peer) { return count_for(peer) * type; }, [](Rank) { return false; });
}

void scatter_varied(Call& call) {
  const std::vector<double> counts = call.counts();
  call.count();
  scatter_from_root(call, [&](Rank peer) { return counts[peer]; });
}

void nothing(Call& /*call*/) {}

const std::map<std::string, void (*)(Call&), std::less<>>& actions() {
  static const std::map<std::string, void (*)(Call&), std::less<>> all{
      {"init", nothing},
      {"finalize", nothing},
      {"location", nothing},
      {"comm_size", nothing},
      {"comm_dup", nothing},
      {"test", nothing},
      {"compute", [](Call& call) { call.flops = call.amount("flops"); }},
      {"sleep", [](Call& call) { call.process->compute(call.amount("a time in seconds")); }},
      {"send", point_to_point<send, true>},
      {"isend", point_to_point<send, false>},
      {"ssend", point_to_point<synchronous_send, true>},
      {"issend", point_to_point<synchronous_send, false>},
      {"recv", point_to_point<receive, true>},
      {"irecv", point_to_point<receive, false>},
      {"sendrecv", send_and_receive},
      {"wait", wait},
      {"waitall", [](Call& call) { call.process->wait_for_all(); }},
      {"barrier", [](Call& call) { call.process->barrier(); }},
      {"bcast", broadcast},
      {"reduce", reduce},
      {"allreduce", all_reduce},
      {"scan", scan},
      {"exscan", scan},
      {"allgather", all_gather},
      {"allgatherv", all_gather_varied},
      {"alltoall", all_to_all},
      {"alltoallv", all_to_all_varied},
      {"reducescatter", reduce_scatter},
      {"gather", [](Call& call) { gather_to_root(call, count_sent(call)); }},
      {"gatherv", gather_varied},
      {"scatter", [](Call& call) { scatter_from_root(call, [count = count_sent(call)](Rank) { return count; }); }},
      {"scatterv", scatter_varied},
  };
  return all;
}

/// Visits each line that has an action, with its rank. Lines of text above a file's first are its title.
void for_each_line(const std::vector<Path>& files,
                   const std::function<void(const Path&, std::uint32_t line, Rank, LineWords)>& visit) {
  for (const Path& file : files) {
    LineReader lines(file);
    bool has_begun = false;
    for (std::string_view line; lines.next(line);) {
      const std::vector<std::string_view> all = words_of(line);
      if (all.empty() || (!has_begun && !parse_number(all.front()))) continue;
      has_begun = true;
      try {
        LineWords words(all);
        const Rank rank = words.rank(most_ranks);
        visit(file, static_cast<std::uint32_t>(lines.line_number()), rank, words);
      } catch (const InputError& error) {
        refuse("{}: {}", lines.place(), error.what());
      }
    }
    if (!has_begun)
      refuse("{}: has no line of a trace, such as `0 init`, nor does it list files that exist", file.string());
  }
}

/// By rank.
std::vector<Path> files_of_ranks(const Path& trace, const std::vector<Path>& files) {
  std::vector<Path> found;
  for_each_line(files, [&](const Path& file, std::uint32_t /*line*/, Rank rank, const LineWords& /*words*/) {
    if (rank >= found.size()) found.resize(rank + 1);
    if (found[rank].empty()) found[rank] = file;
    if (found[rank].native() != file.native())
      refuse("rank {} is also in {}; are these the files of two recordings?", rank, found[rank].filename().string());
  });
  if (const auto gap = std::ranges::find(found, Path()); gap != found.end())
    refuse("{}: has lines of rank {}, but none of rank {}", trace.string(), found.size() - 1, gap - found.begin());
  return found;
}

}  // namespace

Schedule read_mpi_trace(const Path& file, FlopsPerSecond host_speed) {
  std::vector<Path> files = files_matching(file);
  if (files.size() == 1)
    if (std::vector<Path> listed = files_listed_in(files.front()); !listed.empty()) files = std::move(listed);
  Schedule schedule;
  schedule.files = files_of_ranks(file, files);
  schedule.ranks = static_cast<Rank>(schedule.files.size());
  std::vector<MpiRank> processes;
  for (Rank rank = 0; rank < schedule.ranks; ++rank) processes.emplace_back(schedule, rank);

  Bytes default_type = 1;
  std::size_t tests = 0;
  for_each_line(files, [&](const Path& /*file*/, std::uint32_t line, Rank rank, LineWords words) {
    const std::string_view typed = words.word("an action");
    const auto action = actions().find(lower_case(typed));
    if (action == actions().end()) refuse("weft cannot replay the action {}", excerpt(typed));
    // SimGrid's rule: a count without a type is of bytes, or of doubles if `init` has an argument.
    if (action->first == "init") default_type = words.is_at_end() ? 1 : 8;
    if (action->first == "test") ++tests;
    processes[rank].line = line;
    Call call(words, processes[rank], schedule.ranks, default_type);
    action->second(call);
    processes[rank].compute(call.flops / host_speed);
  });
  if (schedule.size() == 0) refuse("{}: neither computes nor sends anything", file.string());
  schedule.remarks.push_back("its ranks compute at " + format_quantity(host_speed, Unit::flops));
  if (tests > 0) schedule.remarks.push_back(fmt::format("its {} `test` actions wait for nothing", tests));
  schedule.close();
  return schedule;
}

}  // namespace weft
