#include "platforms/topologies/failures.hpp"

#include <cmath>
#include <numeric>

#include "core/errors.hpp"
#include "core/random.hpp"
#include "core/text.hpp"
#include "platforms/topologies/disconnected.hpp"
#include "platforms/topologies/irregular.hpp"

namespace weft {
namespace {

/// Takes the whole topology's way wherever that is still a shortest one, so that few routes change.
class Damaged final : public IrregularTopology {
 public:
  Damaged(std::unique_ptr<NamedTopology> whole, std::shared_ptr<SwitchGraph> rest,
          std::vector<DistanceTable::Length> lengths, const std::vector<SwitchId>& heights, bool takes_widest,
          bool has_even_flows)
      : IrregularTopology(std::move(rest), std::move(lengths), heights, takes_widest),
        whole_(std::move(whole)),
        has_even_flows_(has_even_flows) {}

  [[nodiscard]] SwitchId switches_per_group() const override { return whole_->switches_per_group(); }
  [[nodiscard]] std::size_t switches() const override { return whole_->switches(); }
  [[nodiscard]] HostLayout layout() const override { return whole_->layout(); }
  [[nodiscard]] std::optional<Symmetry> symmetry(Paths /*paths*/) const override {
    if (!has_even_flows_) return {};
    return symmetry_by_class(31, true);
  }

 private:
  void add_fixed(SwitchId at, NodeId to, Ways& ways) const override {
    const std::size_t first = ways.size();
    whole_->add_ways(Paths::one, {at}, to, ways);
    keep_one(ways, first, mixed(at, to));
    if (const ChannelId usual = ways.back().channel; !graph->is_removed(usual) && is_best(usual, graph->switch_of(to)))
      return;
    ways.pop_back();
    IrregularTopology::add_fixed(at, to, ways);
  }

  std::unique_ptr<NamedTopology> whole_;
  bool has_even_flows_;
};

/// Returns how many.
std::size_t remove_cables(SwitchGraph& graph, const TopologySettings& settings) {
  std::vector<ChannelId> cables;
  for (ChannelId channel = graph.first_between_switches(); channel < graph.channels(); channel += 2)
    cables.push_back(channel);
  const auto all = static_cast<double>(cables.size());
  const double count = settings.failed_links < 1 ? std::round(settings.failed_links * all) : settings.failed_links;
  if (count > all) throw Disconnected(fmt::format("there are only {} links between switches", cables.size()));
  if (count == 0 && all > 0)
    throw InputError("failures.links",
                     fmt::format("{:g}% of {} links is none; give a count such as 1, or a larger share",
                                 100 * settings.failed_links, cables.size()));
  Random random(settings.failure_seed);
  const auto failed = static_cast<std::size_t>(count);
  for (std::size_t i = 0; i < failed; ++i) {
    std::swap(cables[i], cables[i + random.below(cables.size() - i)]);
    graph.remove_cable(cables[i]);
  }
  return failed;
}

}  // namespace

std::unique_ptr<NamedTopology> with_failures(std::unique_ptr<NamedTopology> whole, const TopologySettings& settings) {
  if (settings.failed_links == 0) return whole;
  if (whole->graph->switches() > most_irregular_switches)
    throw InputError("failures.links", fmt::format("the fabric has {} switches, and with failed links the limit is {}",
                                                   whole->graph->switches(), most_irregular_switches));
  const auto rest = std::make_shared<SwitchGraph>(*whole->graph);
  const std::size_t failed = remove_cables(*rest, settings);
  if (failed == 0) return whole;
  const std::vector<SwitchId> order = search_order(*rest);
  for (SwitchId at = 0; at < rest->switches(); ++at)
    if (order[at] == unreached && !rest->hosts_on(at).empty())
      throw Disconnected(fmt::format(
          "with {} failed link{} the fabric falls apart: there is no way from {} to {}; take fewer, or another "
          "failures.seed",
          failed, failed == 1 ? "" : "s", rest->name_of(rest->switch_of(0)), rest->name_of(at)));

  std::vector<DistanceTable::Length> lengths;
  for (ChannelId channel = 0; channel < rest->channels(); ++channel) lengths.push_back(whole->length_of(channel));
  std::vector<SwitchId> heights(rest->switches());
  std::iota(heights.begin(), heights.end(), 0);
  if (!whole->is_regular()) std::ranges::transform(order, heights.begin(), std::bit_not());
  const bool has_even_flows = whole->stays_even_when_damaged();
  const bool takes_widest = whole->takes_widest();
  return std::make_unique<Damaged>(std::move(whole), rest, std::move(lengths), heights, takes_widest, has_even_flows);
}

}  // namespace weft
