#include <fmt/format.h>

#include "core/systems/network.hpp"
#include "workloads/ranks/list_files.hpp"
#include "workloads/ranks/program.hpp"

namespace weft {
namespace {

class ListRun final : public Application {
 public:
  ListRun(const MessageList& list, std::vector<NodeId> hosts, double size_scale)
      : Application(std::move(hosts), list.origin), list_(&list), size_scale_(size_scale) {}

  [[nodiscard]] std::string deadlock() const override {
    if (sent_ == list_->entries.size()) return "";
    return fmt::format("{} of the messages wait for triggers that never fire", list_->entries.size() - sent_);
  }

 private:
  [[nodiscard]] bool sends_flows() const override { return true; }
  void begin() override { wake_for(0); }
  [[nodiscard]] std::optional<std::uint64_t> number_of(Token token) const override { return token; }

  void is_due(Token index, const CriticalPath& path) override {
    send_entry(list_->entries[index], path);
    wake_for(index + 1);
  }

  void has_arrived(Token number, const CriticalPath& path) override {
    const auto [first, end] = list_->fired_by.equal_range(static_cast<std::uint32_t>(number));
    for (auto fired = first; fired != end; ++fired) {
      const MessageList::Trigger& trigger = list_->triggers.at(fired->second);
      const std::size_t firings = ++firings_[fired->second];
      if (trigger.starts_one_at_a_time && firings <= trigger.messages.size())
        send_entry(trigger.messages[firings - 1], path);
      if (!trigger.starts_one_at_a_time && firings == trigger.arrivals)
        for (const MessageList::Entry& entry : trigger.messages) send_entry(entry, path);
    }
  }

  void wake_for(std::size_t index) {
    if (index < list_->entries.size() && list_->entries[index].time < infinity)
      wake_at(list_->entries[index].time, index);
  }

  void send_entry(const MessageList::Entry& entry, const CriticalPath& path) {
    send(entry.from, entry.to, entry.size * size_scale_, entry.number, path);
    ++sent_;
  }

  const MessageList* list_;
  double size_scale_;
  std::size_t sent_ = 0;
  std::map<std::uint32_t, std::size_t> firings_;  ///< By trigger.
};

class ListProgram final : public Program {
 public:
  /// Only where ranks are hosts can a name stand for one.
  ListProgram(const network::Parameters& parameters, const Hosts& hosts)
      : Program(parameters, hosts),
        names_(settings.is_packed() ? hosts.names : std::vector<std::string>{}),
        list_(read_message_list(parameters.read<ListSettings>(), names_)) {
    ranks = list_.ranks;
    remarks = fmt::format(", {} from {} to {}", list_.triggers.empty() ? "sent" : "with start times",
                          format_quantity(list_.origin, Unit::seconds),
                          format_quantity(list_.origin + list_.last_time, Unit::seconds));
    for (const std::string& remark : list_.remarks) remarks += "; " + remark;
  }

  [[nodiscard]] Totals totals() const override {
    Totals sums{.waiting = list_.last_time, .origin = list_.origin};
    for (const MessageList::Entry& entry : list_.entries) sums.add(entry.size * settings.size_scale);
    return sums;
  }
  [[nodiscard]] std::unique_ptr<Application> start(std::vector<NodeId> hosts) const override {
    return std::make_unique<ListRun>(list_, std::move(hosts), settings.size_scale);
  }
  [[nodiscard]] std::string name_of(Rank rank) const override {
    return list_.has_host_names ? names_[rank] : std::to_string(rank);
  }

 private:
  std::vector<std::string> names_;
  MessageList list_;
};

const Registration<WorkloadKind> list_kind({.name = "messages",
                                            .own_keys = declarations_of<ListKeys>(),
                                            .names_hosts = true,
                                            .make = program_of<ListProgram>});

}  // namespace
}  // namespace weft
