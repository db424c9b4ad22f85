#include <numeric>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "workloads/chakra/trace_file.hpp"
#include "workloads/collectives/collective_keys.hpp"
#include "workloads/ranks/schedule_run.hpp"
#include "workloads/training/gpu.hpp"

namespace weft::chakra {
namespace {

struct ChakraKeys {
  std::optional<std::size_t> copies;

  static ChakraKeys declare(ParameterReader& read) {
    return {read.optional_integer({.key = "chakra.copies",
                                   .range = {2, most_ranks},
                                   .role = Role::checked,
                                   .help = "With the trace of one rank: so many ranks all do as it does"})};
  }
};

constexpr const char* copies_advice = "`file: name.*.et` reads all ranks, and `chakra.copies` lets all do as one does";

/// The last number in its name.
std::optional<Rank> rank_in_name(const Path& file) {
  const std::string name = file.filename().string();
  const std::size_t last = name.find_last_of("0123456789");
  if (last == std::string::npos) return {};
  const std::size_t first = name.find_last_not_of("0123456789", last) + 1;
  return static_cast<Rank>(std::min<double>(parse_number(name.substr(first, last + 1 - first)).value(), most_ranks));
}

void check_ranks(const std::vector<Path>& files, const std::string& pattern) {
  for (Rank rank = 0; rank < files.size(); ++rank) {
    const auto named = rank_in_name(files[rank]);
    if (named.value_or(rank) > rank) refuse("{}: rank {} has no file; {}", pattern, rank, copies_advice);
    if (named.value_or(0) != rank)
      refuse("{}: {} is no further rank of {}; name one trace, as in `name.*.et`", pattern,
             files[rank].filename().string(), files[0].filename().string());
  }
}

double required(const Node& node, const char* attribute) {
  const auto value = node.number(attribute);
  if (!value || !(*value >= 0)) refuse("lacks its `{}`", attribute);
  return *value;
}

/// By Chakra's `comm_type`. A barrier is an empty all-reduce.
CollectiveKind kind_of(const Node& node) {
  using enum CollectiveKind;
  const std::map<double, CollectiveKind> kinds{{0, all_reduce},     {1, reduce},     {2, all_gather},
                                               {5, broadcast},      {6, all_to_all}, {7, reduce_scatter},
                                               {8, reduce_scatter}, {9, all_reduce}};
  const double type = required(node, "comm_type");
  if (type == 3 || type == 4) refuse("is a {}, which weft cannot replay", type == 3 ? "gather" : "scatter");
  if (!kinds.contains(type)) refuse("is a collective of the unknown type {}", type);
  return kinds.at(type);
}

class ScheduleBuilder {
 public:
  ScheduleBuilder(Rank ranks, Gpu gpu) : gpu_(gpu) { schedule_.ranks = ranks; }

  /// A copy has the trace of the rank `original`, with all peers and groups moved along.
  void add(const Path& file, const Trace& trace, Rank rank, std::optional<Rank> original) {
    schedule_.files.push_back(file);
    rank_ = rank;
    original_ = original;
    trace_ = &trace;
    processors_.clear();
    last_calls_.clear();
    const OperationId first = schedule_.size();
    for (const auto& [name, ranks] : trace.groups)
      if (const Rank last = std::ranges::max(ranks); last >= schedule_.ranks)
        refuse("{}: its group {} has rank {}, and there are {}; {}", file.string(), excerpt(name), last,
               count_of(schedule_.ranks, "rank"), copies_advice);
    for (const Node& node : trace.nodes) {
      try {
        const OperationId id = schedule_.add(operation_of(node));
        const bool computes = node.type == NodeType::compute;
        computes_ = computes_ || computes;
        for (const std::uint64_t place : node.dependencies) {
          const OperationId before = first + static_cast<OperationId>(place);
          schedule_.order(before, {id, false});
          if (computes && schedule_[before].kind == Operation::Kind::collective) awaits_collective_ = true;
        }
      } catch (const InputError& error) {
        refuse("{}: {} {}", file.string(), node.in_words(), error.what());
      }
    }
  }

  Schedule finish() {
    if (computes_ && !groups_.empty() && !awaits_collective_)
      schedule_.remarks.emplace_back(
          "no computing waits for a collective, so the fabric shows only where the collectives end last");
    for (auto& [name, group] : groups_) close(name.first, group);
    schedule_.close();
    return std::move(schedule_);
  }

 private:
  /// A name, and for copies the first rank that it stands for.
  using GroupName = std::pair<std::string, Rank>;
  struct Call {
    OperationId operation;
    CollectiveKind kind;
  };
  struct Group {
    std::map<Rank, std::vector<Call>> calls;
    std::vector<Rank> listed;  ///< Empty if only the calls tell who belongs to it.
  };

  Operation operation_of(const Node& node) {
    Operation operation{.rank = rank_, .line = static_cast<std::uint32_t>(node.id)};
    if (node.type == NodeType::metadata) return operation;
    if (node.type < NodeType::compute || node.type > NodeType::collective)
      refuse("{}, which weft cannot replay",
             node.type == NodeType::memory_load || node.type == NodeType::memory_store
                 ? "loads or stores remote memory"
                 : fmt::format("is of the type {}", static_cast<std::uint32_t>(node.type)));
    const bool is_on_cpu = node.number("is_cpu_op").value_or(0) != 0;
    // On the CPU, a node of communication only launches that of the GPU.
    if (node.type == NodeType::compute || (is_on_cpu && !node.number("comm_size"))) {
      const std::pair thread{is_on_cpu, node.number("stream").value_or(node.number("tid").value_or(0))};
      operation.cpu = processors_.try_emplace(thread, processors_.size() + 1).first->second;
      operation.amount = node.microseconds > 0 ? static_cast<double>(node.microseconds) * 1e-6
                                               : std::max(gpu_.time_of(node.number("num_ops").value_or(0), 0),
                                                          gpu_.time_of(0, node.number("tensor_size").value_or(0)));
      return operation;
    }
    if (node.type == NodeType::collective) return collective_of(node, operation);
    const bool sends = node.type == NodeType::send;
    operation.kind = sends ? Operation::Kind::send : Operation::Kind::receive;
    operation.peer = peer_of(required(node, sends ? "comm_dst" : "comm_src"));
    operation.tag = static_cast<Tag>(std::fmod(std::abs(node.number("comm_tag").value_or(0)), first_unnamed_tag));
    operation.amount = required(node, "comm_size");
    return operation;
  }

  [[nodiscard]] Rank peer_of(double peer) const {
    const Rank ranks = schedule_.ranks;
    if (peer >= ranks) refuse("needs rank {}, which has no file; {}", peer, copies_advice);
    return (static_cast<Rank>(peer) + rank_ + ranks - original_.value_or(rank_)) % ranks;
  }

  Operation collective_of(const Node& node, Operation operation) {
    constexpr double barrier = 9;
    if (schedule_.ranks == 1) refuse("is a collective, and the other ranks have no files; {}", copies_advice);
    const CollectiveKind kind = kind_of(node);
    operation.kind = Operation::Kind::collective;
    operation.amount = node.number("comm_type") == barrier ? 0 : required(node, "comm_size");
    const std::vector<Rank> members = members_of(node.group);
    Group& group = groups_[{node.group, original_ ? members.front() : 0}];
    group.listed = members;
    group.calls[rank_].push_back({schedule_.size(), kind});
    // A group's collectives run one after another.
    if (const auto [last, is_first] = last_calls_.try_emplace(node.group, schedule_.size()); !is_first)
      schedule_.order(std::exchange(last->second, schedule_.size()), {schedule_.size(), false});
    return operation;
  }

  /// Empty if the trace does not say.
  [[nodiscard]] std::vector<Rank> members_of(const std::string& name) const {
    const auto listed = trace_->groups.find(name);
    if (listed == trace_->groups.end()) {
      if (!name.empty() && !original_) return {};
      if (!last_calls_.empty() && !last_calls_.contains(name) && original_)
        refuse("is in the group {}, whose ranks the file does not list, so it cannot be copied", excerpt(name));
      std::vector<Rank> all(schedule_.ranks);
      std::iota(all.begin(), all.end(), 0);
      return all;
    }
    std::vector<Rank> ranks = listed->second;
    std::ranges::sort(ranks);
    if (!original_) return ranks;
    const auto size = static_cast<Rank>(ranks.size());
    const Rank stride = size > 1 ? std::max(1U, ranks[1] - ranks[0]) : 1;
    for (Rank place = 0; place < size; ++place) {
      if (ranks[place] != std::ranges::min(listed->second) + place * stride || schedule_.ranks % (stride * size) != 0)
        refuse("is in the group {}, whose copies do not fill {} ranks evenly", excerpt(name), schedule_.ranks);
      ranks[place] = rank_ - rank_ / stride % size * stride + place * stride;
    }
    return ranks;
  }

  void close(const std::string& name, Group& group) {
    for (const Rank rank : group.listed) group.calls[rank];
    std::vector<Rank> ranks;
    for (const auto& entry : group.calls) ranks.push_back(entry.first);
    const std::vector<Call>& firsts = group.calls.begin()->second;
    const auto first_call = static_cast<Tag>(schedule_.collectives.size());
    for (const auto& [rank, calls] : group.calls) {
      if (calls.size() != firsts.size())
        refuse("{}: has {} in the group {}, and {} has {}", schedule_.files[rank].string(),
               count_of(calls.size(), "collective"), name.empty() ? "of all ranks" : excerpt(name),
               schedule_.files[ranks.front()].filename().string(), firsts.size());
      for (std::size_t number = 0; number < calls.size(); ++number) {
        if (calls[number].kind != firsts[number].kind)
          refuse("{}: is another kind of collective than {}, which it meets", schedule_.place(calls[number].operation),
                 schedule_.place(firsts[number].operation));
        Operation& operation = schedule_[calls[number].operation];
        if (ranks.size() == 1)
          operation = {.rank = rank, .line = operation.line};
        else
          take_part(operation, calls[number].kind, first_call + static_cast<Tag>(number), ranks.size());
      }
    }
    schedule_.groups.push_back(ranks);
  }

  /// A node gives the size of its own input. Where the ranks' sizes differ, the largest counts.
  void take_part(Operation& operation, CollectiveKind kind, Tag call, std::size_t ranks) {
    if (call == schedule_.collectives.size())
      schedule_.collectives.push_back({kind, 0, static_cast<std::uint32_t>(schedule_.groups.size())});
    Bytes& size = schedule_.collectives[operation.tag = call].size;
    size = std::max(size, operation.amount * (kind == CollectiveKind::all_gather ? static_cast<double>(ranks) : 1));
  }

  Gpu gpu_;
  Schedule schedule_;
  std::map<GroupName, Group> groups_;
  bool computes_ = false;
  bool awaits_collective_ = false;  ///< Some computing does.
  // Of the rank that is being added.
  Rank rank_ = 0;
  std::optional<Rank> original_;
  const Trace* trace_ = nullptr;
  std::map<std::pair<bool, double>, std::uint16_t> processors_;  ///< Its threads and streams. Messages have number 0.
  std::map<std::string, OperationId> last_calls_;                ///< By group.
};

std::unique_ptr<Program> chakra_program(const network::Parameters& parameters, const Hosts& hosts) {
  const std::string& pattern = parameters.workload.file;
  const std::vector<Path> files = files_matching(pattern);
  const auto copies = parameters.read<ChakraKeys>().copies;
  if (copies && files.size() > 1) refuse("{}: are {} files, and chakra.copies is for one", pattern, files.size());
  const auto ranks = static_cast<Rank>(copies.value_or(files.size()));
  ScheduleBuilder builder(ranks, parameters.read<Gpu>());
  if (copies) {
    const Trace trace = read_trace(files.front());
    if (trace.nodes.size() * ranks > Schedule::most_operations)
      refuse("{}: its copies pass the limit of {} operations", pattern, Schedule::most_operations);
    for (Rank rank = 0; rank < ranks; ++rank)
      builder.add(files.front(), trace, rank, rank_in_name(files.front()).value_or(0) % ranks);
  } else {
    check_ranks(files, pattern);
    for (Rank rank = 0; rank < ranks; ++rank) builder.add(files[rank], read_trace(files[rank]), rank, {});
  }
  return std::make_unique<ScheduleProgram>(parameters, hosts, builder.finish(), false);
}

const Registration<WorkloadKind> chakra_kind({
    .name = "chakra",
    .own_keys = declarations_of<ChakraKeys>(),
    .shared_keys = {"file", "size_scale", "placement", "collective.algorithm", "collective.protocol",
                    "collective.launch_time", "gpu.speed", "gpu.efficiency", "gpu.memory_bandwidth",
                    "gpu.memory_efficiency"},
    .errors = [](const network::Parameters& parameters) { return parameters.read<CollectiveKeys>().errors(); },
    .add_idle_keys = add_idle_reduction_keys,
    .has_protocols = has_protocols,
    .make = chakra_program,
});

}  // namespace
}  // namespace weft::chakra
