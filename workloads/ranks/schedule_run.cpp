#include "workloads/ranks/schedule_run.hpp"

#include <algorithm>
#include <list>
#include <map>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "workloads/ranks/matching.hpp"

namespace weft {
namespace {

constexpr auto receive = Operation::Kind::receive;
constexpr std::size_t most_ranks_named = 6;

class ScheduleRun final : public Application {
 public:
  ScheduleRun(const Schedule& schedule, std::vector<NodeId> hosts, const WorkloadSettings& settings,
              bool sends_in_order, std::uint32_t nics, const CollectiveLibrary* library)
      : Application(std::move(hosts)),
        schedule_(&schedule),
        library_(library),
        size_scale_(settings.size_scale),
        eager_limit_(settings.eager_limit.value_or(infinity)),
        nics_(nics),
        senders_(sends_in_order ? std::size_t{schedule.ranks} * nics : 0),
        unmet_(schedule.size()),
        unfinished_(schedule.size()) {
    for (OperationId id = 0; id < schedule.size(); ++id)
      for (const Dependent dependent : schedule.dependents(id)) ++unmet_[dependent.operation()];
  }

  [[nodiscard]] std::string deadlock() const override {
    if (unfinished_ == 0) return "";
    std::map<Rank, OperationId> waiting;
    const auto note = [&](OperationId id) {
      OperationId& first = waiting.try_emplace(at(id).rank, id).first->second;
      first = std::min(first, id);
    };
    for (const auto& entry : matching_.receives()) note(entry.operation);
    for (const auto& entry : matching_.sends())
      if (waits_for_receive(entry.operation)) note(entry.operation);
    for (const auto& [call, operations] : joined_) std::ranges::for_each(operations, note);
    if (waiting.empty()) return cycle_in_words();

    // From the first rank on, follow who waits for whom.
    std::vector<std::string> sentences;
    for (auto next = waiting.begin(); !waiting.empty() && sentences.size() < most_ranks_named;) {
      const OperationId id = waiting.extract(next).mapped();
      sentences.push_back(wait_in_words(id));
      next = waiting.contains(at(id).peer) ? waiting.find(at(id).peer) : waiting.begin();
    }
    if (!waiting.empty()) sentences.push_back(fmt::format("{} more ranks wait", waiting.size()));
    return fmt::format("{}", fmt::join(sentences, ", and "));
  }

  [[nodiscard]] std::string remark() const override {
    const auto& unmatched = matching_.sends();
    if (unmatched.empty()) return "";
    return fmt::format("no receive takes {} of the messages, such as that of {}", unmatched.size(),
                       schedule_->place(unmatched.begin()->operation));
  }

 private:
  /// It exists while a computation holds it, or wants to.
  struct Processor {
    bool is_busy = false;
    std::deque<OperationId> computations;
    std::vector<OperationId> transfers;  ///< Sends and receives that wait for it. They take none of its time.
  };
  using ProcessorId = std::pair<Rank, std::uint16_t>;
  static constexpr OperationId no_receive = ~OperationId{0};
  /// In the token of a timer for the computing that leads up to an operation.
  static constexpr Token is_lead = Token{1} << 32U;

  /// A rank's sends by one NIC, which leave one after another.
  struct Sender {
    struct Waiting {
      OperationId send;
      OperationId receive;  ///< Only a send that had to wait for its receive has one already.
    };
    bool is_busy = false;
    std::list<Waiting> line;
  };

  [[nodiscard]] const Operation& at(OperationId id) const { return (*schedule_)[id]; }
  [[nodiscard]] Rail rail_of(OperationId id) const {
    return nics_ > 1 ? static_cast<Rail>(at(id).nic % nics_) : own_nic;
  }
  [[nodiscard]] Sender& sender_of(OperationId id) {
    return senders_[std::size_t{at(id).rank} * nics_ + at(id).nic % nics_];
  }
  [[nodiscard]] ProcessorId processor_of(OperationId id) const { return {at(id).rank, at(id).cpu}; }
  [[nodiscard]] Bytes size_of(OperationId id) const { return at(id).amount * size_scale_; }
  [[nodiscard]] bool waits_for_receive(OperationId id) const {
    return at(id).kind == Operation::Kind::synchronous_send || (at(id).is_send() && size_of(id) >= eager_limit_);
  }

  void begin() override {
    for (OperationId id = 0; id < schedule_->size(); ++id)
      if (unmet_[id] == 0) ready_.push_back(id);
    go_on({});
  }

  void has_left(Token token, const CriticalPath& path) override {
    const auto id = static_cast<OperationId>(token);
    if (!senders_.empty()) send_next(sender_of(id), path);
    finish(id);
    go_on(path);
  }

  void has_arrived(Token token, const CriticalPath& path) override {
    const OperationId receiver = receivers_.extract(static_cast<OperationId>(token)).mapped();
    if (receiver == no_receive) return;
    finish(receiver);
    go_on(path);
  }

  void is_due(Token token, const CriticalPath& path) override {
    const auto id = static_cast<OperationId>(token);
    if ((token & is_lead) != 0) {
      issue(id, path);
      return go_on(path);
    }
    Processor& processor = processors_.at(processor_of(id));
    processor.is_busy = false;
    ready_.insert(ready_.end(), processor.transfers.begin(), processor.transfers.end());
    processor.transfers.clear();
    wanted_.push_back(processor_of(id));
    finish(id);
    go_on(path);
  }

  /// Runs all that follows at this instant. Computations start last, so as not to hold up what takes no time.
  void go_on(const CriticalPath& path) {
    while (!ready_.empty() || !wanted_.empty()) {
      if (!ready_.empty()) {
        const OperationId id = ready_.front();
        ready_.pop_front();
        if (const Seconds lead = schedule_->lead(id); lead > 0)
          compute(at(id).rank, lead, id | is_lead, path);
        else
          issue(id, path);
      } else {
        compute_next(wanted_.front(), path);
        wanted_.pop_front();
      }
    }
  }

  void issue(OperationId id, const CriticalPath& path) {
    const Operation& operation = at(id);
    if (operation.kind == Operation::Kind::compute && operation.amount > 0) {
      Processor& processor = processors_[processor_of(id)];
      if (processor.computations.empty() && !processor.is_busy) wanted_.push_back(processor_of(id));
      return processor.computations.push_back(id);
    }
    if (const auto held = processors_.find(processor_of(id)); held != processors_.end() && held->second.is_busy)
      return held->second.transfers.push_back(id);
    if (operation.is_send()) return start_send(id, path);
    release(id, true);
    if (operation.kind == receive) return post(id, path);
    if (operation.kind == Operation::Kind::collective) return join(id, path);
    if (operation.kind == Operation::Kind::signal)
      if (const auto receiver = matching_.match_send(id, operation)) finish(*receiver);
    finish(id);
  }

  void join(OperationId id, const CriticalPath& path) {
    const Tag number = at(id).tag;
    const GroupCall& call = schedule_->collectives[number];
    const std::vector<Rank>& group = schedule_->groups[call.group];
    joined_[number].push_back(id);
    if (joined_[number].size() < group.size()) return;
    const std::vector<NodeId> hosts = hosts_of(group);
    const CollectivePlanner planner =
        library_->planner(call.kind, static_cast<Rank>(group.size()), call.size * size_scale_);
    start_part(library_->run(planner.plan(hosts), hosts), group, number, path);
  }

  void has_ended(Token number, const Application& /*part*/, const CriticalPath& path) override {
    const auto ended = joined_.extract(static_cast<Tag>(number));
    for (const OperationId id : ended.mapped()) finish(id);
    go_on(path);
  }

  /// Returns whether the send has to wait for the rank's earlier ones.
  bool joins_line(OperationId id, OperationId receiver) {
    if (senders_.empty() || !sender_of(id).is_busy) return false;
    sender_of(id).line.push_back({id, receiver});
    return true;
  }

  void start_send(OperationId id, const CriticalPath& path) {
    if (joins_line(id, no_receive)) return;
    release(id, true);
    const auto receiver = matching_.match_send(id, at(id));
    if (receiver || !waits_for_receive(id)) transmit(id, receiver.value_or(no_receive), path);
  }

  void send_next(Sender& sender, const CriticalPath& path) {
    for (sender.is_busy = false; !sender.is_busy && !sender.line.empty(); sender.line.pop_front()) {
      const auto [id, receiver] = sender.line.front();
      if (receiver == no_receive)
        start_send(id, path);
      else
        transmit(id, receiver, path);
    }
  }

  void post(OperationId id, const CriticalPath& path) {
    const auto sender = matching_.match_receive(id, at(id));
    if (!sender) return;
    if (waits_for_receive(*sender)) return transmit(*sender, id, path);
    if (const auto under_way = receivers_.find(*sender); under_way != receivers_.end())
      under_way->second = id;
    else
      finish(id);
  }

  void transmit(OperationId id, OperationId receiver, const CriticalPath& path) {
    if (joins_line(id, receiver)) return;
    if (!senders_.empty()) sender_of(id).is_busy = true;
    receivers_[id] = receiver;
    send(at(id).rank, at(id).peer, size_of(id), id, path, {rail_of(id)});
  }

  void compute_next(ProcessorId wanted, const CriticalPath& path) {
    const auto found = processors_.find(wanted);
    if (found == processors_.end() || found->second.is_busy) return;
    Processor& processor = found->second;
    if (processor.computations.empty()) return static_cast<void>(processors_.erase(found));
    const OperationId id = processor.computations.front();
    processor.computations.pop_front();
    processor.is_busy = true;
    compute(wanted.first, at(id).amount, id, path);
    release(id, true);
  }

  void finish(OperationId id) {
    --unfinished_;
    release(id, false);
  }

  void release(OperationId id, bool on_start) {
    for (const Dependent dependent : schedule_->dependents(id))
      if (dependent.on_start() == on_start && --unmet_[dependent.operation()] == 0)
        ready_.push_back(dependent.operation());
  }

  [[nodiscard]] std::string wait_in_words(OperationId id) const {
    const Operation& operation = at(id);
    if (operation.kind == Operation::Kind::collective)
      return fmt::format("rank {} waits at {} for the others to join a collective", operation.rank,
                         schedule_->place(id));
    const std::string peer = operation.peer == any_rank ? "any rank" : fmt::format("rank {}", operation.peer);
    std::string which = operation.tag >= first_unnamed_tag ? "" : fmt::format(" with tag {}", operation.tag);
    if (operation.context % 2 == 1) which = " of a collective";
    return fmt::format("rank {} waits at {} for {} to {} a message{}", operation.rank, schedule_->place(id), peer,
                       operation.kind == receive ? "send" : "receive", which);
  }

  [[nodiscard]] std::string cycle_in_words() const {
    // Each operation that has not started waits for another such, so going back from one ends in a cycle.
    std::map<OperationId, OperationId> earlier;
    for (OperationId id = 0; id < schedule_->size(); ++id)
      for (const Dependent dependent : schedule_->dependents(id))
        if (unmet_[id] > 0) earlier[dependent.operation()] = id;
    OperationId id = earlier.begin()->first;
    while (const auto entry = earlier.extract(id)) id = entry.mapped();
    return fmt::format("rank {} waits at {} for itself, as its dependencies form a cycle", at(id).rank,
                       schedule_->place(id));
  }

  const Schedule* schedule_;
  const CollectiveLibrary* library_;
  std::map<Tag, std::vector<OperationId>> joined_;  ///< By collective that has not ended.
  double size_scale_;
  Bytes eager_limit_;
  std::uint32_t nics_;                ///< Those that sends choose among. If it is 1, each takes its own.
  std::vector<Sender> senders_;       ///< By rank and NIC. Empty if a rank's sends leave together.
  std::vector<std::uint32_t> unmet_;  ///< By operation: the dependencies that it still waits for.
  OperationId unfinished_;
  std::deque<OperationId> ready_;
  std::map<ProcessorId, Processor> processors_;
  std::deque<ProcessorId> wanted_;
  Matching matching_;
  std::unordered_map<OperationId, OperationId> receivers_;  ///< By the send of each message under way.
};

}  // namespace

ScheduleProgram::ScheduleProgram(const network::Parameters& parameters, const Hosts& hosts, Schedule schedule,
                                 bool sends_in_order)
    : Program(parameters, hosts), schedule_(std::move(schedule)), sends_in_order_(sends_in_order) {
  ranks = schedule_.ranks;
  if (!schedule_.collectives.empty()) library_.emplace(parameters, hosts);
  for (const std::string& remark : schedule_.remarks) remarks += "; " + remark;
  if (schedule_.nics > servers.nics)
    remarks += servers.nics == 1 ? "; every `nic` is the host's one link"
                                 : fmt::format("; each `nic` is taken modulo the server's {}", servers.nics);
}

Program::Totals ScheduleProgram::totals() const {
  Totals sums;
  for (OperationId id = 0; id < schedule_.size(); ++id) {
    if (schedule_[id].is_send()) sums.add(schedule_[id].amount * settings.size_scale);
    if (schedule_[id].kind == Operation::Kind::compute) sums.waiting += schedule_[id].amount;
    sums.waiting += schedule_.lead(id);
  }
  std::map<std::tuple<std::uint32_t, CollectiveKind, Bytes>, double> alike;
  for (const auto& [kind, size, group] : schedule_.collectives) ++alike[{group, kind, size * settings.size_scale}];
  const std::vector<NodeId> all = placement(0);
  for (const auto& [call, times] : alike) {
    const auto& [group, kind, size] = call;
    std::vector<NodeId> hosts;
    for (const Rank rank : schedule_.groups[group]) hosts.push_back(all[rank]);
    const CollectivePlan plan = library_->planner(kind, static_cast<Rank>(hosts.size()), size).plan(hosts);
    library_->count(plan, hosts, times, sums);
    sums.waiting += times * plan.start;
  }
  return sums;
}

std::unique_ptr<Application> ScheduleProgram::start(std::vector<NodeId> hosts) const {
  return std::make_unique<ScheduleRun>(schedule_, std::move(hosts), settings, sends_in_order_,
                                       std::min(schedule_.nics, servers.nics), library_ ? &*library_ : nullptr);
}

}  // namespace weft
