#include <fmt/format.h>

#include "workloads/collectives/library.hpp"

namespace weft {
namespace {

constexpr double most_collective_messages = 1e9;
constexpr double most_messages_at_once = 4.2e6;

class CollectiveProgram final : public Program {
 public:
  CollectiveProgram(const network::Parameters& parameters, const Hosts& hosts)
      : Program(parameters, hosts),
        library_(parameters, hosts),
        planner_(library_.planner(keys_.kind, static_cast<Rank>(keys_.ranks.value_or(places() / keys_.groups)), 0)) {
    resize(keys_.size);
    ranks = static_cast<Rank>(std::min<std::size_t>(planner_.each.ranks * keys_.groups, no_rank));
  }

  [[nodiscard]] KeyErrors errors() const override {
    if (KeyErrors found = placement_errors("collective.ranks"); !found.empty()) return found;
    if (planner_.each.ranks < 2) return {{"collective.groups", "leaves fewer than 2 ranks to a group"}};
    const CollectivePlan plan = planner_.plan(placement(0));
    const bool has_order = plan.collective.has_order();
    const double count = has_order ? totals().messages : plan.collective.messages() * groups();
    if (const double limit = has_order ? most_collective_messages : most_messages_at_once; count > limit)
      return {{"collective.ranks",
               fmt::format("gives {:.0f} messages, and this algorithm's limit is {:.0f}", count, limit)}};
    return {};
  }

  [[nodiscard]] Totals totals() const override {
    const std::vector<NodeId> hosts = placement(0);
    Totals sums;
    library_.count(planner_.plan(hosts), hosts, 1, sums);
    return sums;
  }

  void resize(double size) final {
    planner_.each.size = size * (keys_.kind == CollectiveKind::send_receive ? static_cast<double>(keys_.window) : 1);
  }
  [[nodiscard]] std::map<std::string, double> amounts() const override {
    return {{"bus_bandwidth", planner_.each.bus_size()}};
  }
  [[nodiscard]] const CollectivePlanner* collective() const override { return &planner_; }

 private:
  [[nodiscard]] double groups() const { return static_cast<double>(keys_.groups); }
  [[nodiscard]] std::unique_ptr<Application> start(std::vector<NodeId> hosts) const override {
    return library_.run(planner_.plan(hosts), hosts);
  }

  CollectiveLibrary library_;
  CollectiveKeys keys_ = library_.keys;
  CollectivePlanner planner_;
};

Values collective_values(const network::Parameters& parameters, std::size_t hosts) {
  const std::size_t ranks = hosts / parameters.read<CollectiveKeys>().groups;
  return {{"collective.ranks", static_cast<double>(ranks)}};
}

void add_idle_collective_keys(const network::Parameters& parameters, IdleKeys& idle) {
  const auto keys = parameters.read<CollectiveKeys>();
  idle.unless(keys.kind == CollectiveKind::send_receive, "collective.kind is send-receive", {"collective.window"});
  add_idle_reduction_keys(parameters, idle);
}

const Registration<WorkloadKind> collective_kind({
    .name = "collective",
    .own_keys = declarations_of<CollectiveKeys>(),
    .shared_keys = {"placement"},
    .load = "collective.size",
    .metrics = {gain({"bus_bandwidth", Unit::bytes_per_second,
                      "A collective's size divided by its time, scaled as in NCCL's tests"})},
    .errors = [](const network::Parameters& parameters) { return parameters.read<CollectiveKeys>().errors(); },
    .derived_values = collective_values,
    .add_idle_keys = add_idle_collective_keys,
    .has_protocols = has_protocols,
    .make = program_of<CollectiveProgram>,
});

}  // namespace
}  // namespace weft
