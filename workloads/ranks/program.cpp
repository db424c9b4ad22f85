#include "workloads/ranks/program.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include <fmt/format.h>

#include "core/random.hpp"
#include "core/text.hpp"
#include "workloads/mpi/mpi_files.hpp"
#include "workloads/ranks/collective_run.hpp"
#include "workloads/ranks/list_files.hpp"
#include "workloads/ranks/placement_file.hpp"
#include "workloads/ranks/schedule_run.hpp"

namespace weft {
namespace {

constexpr double most_collective_messages = 1e9;
constexpr double most_messages_at_once = 4.2e6;

}  // namespace

Program::Program(const WorkloadSettings& settings, const std::vector<std::string>& names)
    : settings_(settings), hosts_(names.size()) {
  if (!settings.is_packed() && !settings.is_placed_at_random())
    listed_hosts_ = read_placement(settings.placement, names, settings.ignored_columns);
  if (settings.type == WorkloadType::collective) {
    const CollectiveSettings& keys = settings.collective;
    const std::size_t each = keys.ranks.value_or((listed_hosts_.empty() ? hosts_ : listed_hosts_.size()) / keys.groups);
    work_ = Collective{keys.kind, keys.algorithm(), static_cast<Rank>(each), keys.size};
    ranks_ = static_cast<Rank>(std::min<std::size_t>(each * keys.groups, no_rank));
  } else if (settings.type == WorkloadType::messages) {
    // Only where ranks are hosts can a name stand for one.
    const std::vector<std::string> none;
    const MessageList& list =
        work_.emplace<MessageList>(read_message_list(settings, settings.is_packed() ? names : none));
    ranks_ = list.ranks;
    if (list.has_host_names) rank_names_ = names;
  } else {
    const bool is_goal = settings.type == WorkloadType::schedule;
    ranks_ = work_.emplace<Schedule>(is_goal ? read_goal(settings.file) : read_mpi_program(settings)).ranks;
  }
}

Objections Program::misfits() const {
  const char* key = collective() != nullptr ? "collective.ranks" : "file";
  if (!listed_hosts_.empty() && ranks_ > listed_hosts_.size())
    return {{"placement", fmt::format("places {} ranks, and the workload has {}", listed_hosts_.size(), ranks_)}};
  if (listed_hosts_.empty() && ranks_ > hosts_)
    return {{key, fmt::format("gives {} ranks in all, and there are {} hosts; a file under `placement` can put several "
                              "on a host",
                              ranks_, hosts_)}};
  if (collective() == nullptr) return {};
  if (collective()->ranks < 2) return {{"collective.groups", "leaves fewer than 2 ranks to a group"}};
  const double limit = collective()->has_order() ? most_collective_messages : most_messages_at_once;
  if (const double count = collective()->messages() * static_cast<double>(settings_.collective.groups); count > limit)
    return {{key, fmt::format("gives {:.0f} messages, and this algorithm's limit is {:.0f}", count, limit)}};
  return {};
}

Program::Totals Program::totals() const {
  Totals sums;
  const auto add = [&](Bytes size, double count) {
    sums = {sums.messages + count, sums.bytes + count * size, std::max(sums.largest, size), sums.waiting};
  };
  if (const Collective* each = collective()) {
    const double per_step = each->messages() / each->steps() * static_cast<double>(settings_.collective.groups);
    for (std::uint32_t step = 0; step < each->steps(); ++step) add(each->step(0, step).size, per_step);
  } else if (const auto* list = std::get_if<MessageList>(&work_)) {
    for (const MessageList::Entry& entry : list->entries) add(entry.size * settings_.size_scale, 1);
    sums.waiting = list->last_time;
  } else {
    const auto& schedule = std::get<Schedule>(work_);
    for (OperationId id = 0; id < schedule.size(); ++id) {
      if (schedule[id].is_send()) add(schedule[id].amount * settings_.size_scale, 1);
      if (schedule[id].kind == Operation::Kind::compute) sums.waiting += schedule[id].amount;
      sums.waiting += schedule.lead(id);
    }
  }
  return sums;
}

std::vector<std::string> Program::files_read() const {
  std::vector<std::string> lines;
  if (collective() == nullptr) lines.push_back(summary());
  if (!listed_hosts_.empty())
    lines.push_back(fmt::format("{}: {} on {}", settings_.placement, count_of(listed_hosts_.size(), "rank"),
                                count_of(std::set(listed_hosts_.begin(), listed_hosts_.end()).size(), "host")));
  return lines;
}

std::string Program::summary() const {
  const Totals sums = totals();
  std::string text = fmt::format("{}: {}, and {} of {} in all", settings_.file, count_of(ranks_, "rank"),
                                 count_of(static_cast<std::size_t>(sums.messages), "message"),
                                 format_quantity(sums.bytes, Unit::bytes));
  const auto* list = std::get_if<MessageList>(&work_);
  if (list != nullptr)
    text += fmt::format(", {} from {} to {}", list->triggers.empty() ? "sent" : "with start times",
                        format_quantity(list->origin, Unit::seconds),
                        format_quantity(list->origin + list->last_time, Unit::seconds));
  for (const std::string& remark : list != nullptr ? list->remarks : std::get<Schedule>(work_).remarks)
    text += "; " + remark;
  return text;
}

std::vector<NodeId> Program::placement(std::uint64_t seed) const {
  std::vector<NodeId> hosts = listed_hosts_;
  if (hosts.empty()) {
    hosts.resize(hosts_);
    std::iota(hosts.begin(), hosts.end(), 0);
  }
  Random random(seed, 1);
  for (std::size_t rank = 0; rank < ranks_ && settings_.is_placed_at_random(); ++rank)
    std::swap(hosts[rank], hosts[rank + random.below(hosts.size() - rank)]);
  hosts.resize(ranks_);
  return hosts;
}

std::vector<NodeId> Program::possible_hosts() const {
  std::vector<NodeId> hosts = placement(0);
  if (settings_.is_placed_at_random()) {
    hosts.resize(hosts_);
    std::iota(hosts.begin(), hosts.end(), 0);
  }
  std::ranges::sort(hosts);
  hosts.erase(std::ranges::unique(hosts).begin(), hosts.end());
  return hosts;
}

void Program::resize(double size) {
  auto* own = std::get_if<Collective>(&work_);
  (own != nullptr ? own->size : settings_.size_scale) = size;
}

std::unique_ptr<Application> Program::start(std::vector<NodeId> hosts) const {
  if (collective() != nullptr) return running(*collective(), std::move(hosts));
  if (const auto* list = std::get_if<MessageList>(&work_))
    return running(*list, std::move(hosts), settings_.size_scale);
  return running(std::get<Schedule>(work_), std::move(hosts), settings_);
}

}  // namespace weft
