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
  Damaged(std::shared_ptr<const NamedTopology> whole, std::shared_ptr<SwitchGraph> rest,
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

  std::shared_ptr<const NamedTopology> whole_;
  bool has_even_flows_;
};

/// A share of the items below 1, and else a count. With one stream of numbers, a larger set contains a smaller one.
std::vector<std::uint32_t> drawn_among(std::vector<std::uint32_t> items, double wanted, Random random, const char* key,
                                       const char* noun) {
  const auto all = static_cast<double>(items.size());
  const double count = wanted < 1 ? std::round(wanted * all) : wanted;
  if (count > all) throw Disconnected(key, fmt::format("there are only {} {}", items.size(), noun));
  if (count == 0 && all > 0 && wanted > 0)
    throw InputError(key, fmt::format("{:g}% of {} {} is none; give a count such as 1, or a larger share", 100 * wanted,
                                      items.size(), noun));
  const auto failed = static_cast<std::size_t>(count);
  for (std::size_t i = 0; i < failed; ++i) std::swap(items[i], items[i + random.below(items.size() - i)]);
  items.resize(failed);
  return items;
}

Route failed_cables(const SwitchGraph& graph, const TopologySettings& settings) {
  Route cables;
  for (ChannelId channel = graph.first_between_switches(); channel < graph.channels(); channel += 2)
    cables.push_back(channel);
  cables = drawn_among(cables, settings.failed_links, Random(settings.failure_seed), "failures.links",
                       "links between switches");
  std::vector<SwitchId> inner;
  for (SwitchId at = 0; at < graph.switches(); ++at)
    if (graph.hosts_on(at).empty()) inner.push_back(at);
  if (inner.empty() && settings.failed_switches > 0)
    throw InputError("failures.switches", "every switch has hosts, which its failure would cut off");
  for (const SwitchId at : drawn_among(inner, settings.failed_switches, Random(settings.failure_seed, 1),
                                       "failures.switches", "switches without hosts"))
    std::ranges::copy(graph.outputs(at), std::back_inserter(cables));
  return cables;
}

}  // namespace

std::shared_ptr<const NamedTopology> without_cables(std::shared_ptr<const NamedTopology> whole, const Route& cables) {
  const auto rest = std::make_shared<SwitchGraph>(*whole->graph);
  for (const ChannelId cable : cables)
    if (!rest->is_removed(cable)) rest->remove_cable(cable);
  std::vector<DistanceTable::Length> lengths;
  for (ChannelId channel = 0; channel < rest->channels(); ++channel) lengths.push_back(whole->length_of(channel));
  std::vector<SwitchId> heights(rest->switches());
  std::iota(heights.begin(), heights.end(), 0);
  if (!whole->is_regular()) std::ranges::transform(search_order(*rest), heights.begin(), std::bit_not());
  const bool has_even_flows = whole->stays_even_when_damaged();
  const bool takes_widest = whole->takes_widest();
  return std::make_shared<Damaged>(std::move(whole), rest, std::move(lengths), heights, takes_widest, has_even_flows);
}

void check_size_for_failures(const SwitchGraph& graph, const char* key) {
  if (graph.switches() > most_irregular_switches)
    throw InputError(key, fmt::format("the fabric has {} switches, and with failed links the limit is {}",
                                      graph.switches(), most_irregular_switches));
}

std::shared_ptr<const NamedTopology> with_failures(std::shared_ptr<const NamedTopology> whole,
                                                   const TopologySettings& settings) {
  if (!settings.has_failures()) return whole;
  check_size_for_failures(*whole->graph, settings.failure_key());
  const Route cables = failed_cables(*whole->graph, settings);
  if (cables.empty()) return whole;
  auto damaged = without_cables(whole, cables);
  const SwitchGraph& rest = *damaged->graph;
  for (SwitchId at = 0; at < rest.switches(); ++at)
    if (!rest.hosts_on(at).empty() && !damaged->joins(rest.switch_of(0), at))
      throw Disconnected(
          settings.failure_key(),
          fmt::format("with {} the fabric falls apart: there is no way from {} to {}; take fewer, or another "
                      "failures.seed",
                      count_of(whole->graph->cables() - rest.cables(), "failed link"), rest.name_of(rest.switch_of(0)),
                      rest.name_of(at)));
  return damaged;
}

}  // namespace weft
