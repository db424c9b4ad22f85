#include "sim/events/disturbances.hpp"

#include "core/errors.hpp"
#include "core/text.hpp"
#include "platforms/elements.hpp"
#include "platforms/systems/network.hpp"
#include "platforms/topologies/failures.hpp"
#include "platforms/topologies/servers.hpp"
#include "workloads/event_file.hpp"

namespace weft {

Disturbances::Disturbances(const network::Parameters& parameters, const Fabric& fabric)
    : parameters_(&parameters),
      fabric_(&fabric),
      first_of_topology_(fabric.servers ? fabric.servers->first_channel(0) : 0) {
  if (!settings().file.empty()) read_file_of_events();
  if (!fabric.topology || (!settings().mtbf && std::ranges::count(listed, 0, &Event::share) == 0)) return;
  const SwitchGraph& graph = *fabric.topology->graph;
  check_size_for_failures(graph, settings().key());
  if (fabric.routing->planes() > 1)
    throw InputError(settings().key(),
                     "cannot take a link out under topology.planes, as all planes have the same routes");
  if (!settings().mtbf) return;
  for (ChannelId cable = graph.first_between_switches(); cable < graph.channels(); cable += 2)
    if (const ChannelId id = first_of_topology_ + cable; !graph.is_removed(cable))
      elements.push_back({fabric.channels[id].name, {id, SwitchGraph::reverse(id)}});
  if (elements.empty()) throw InputError("failures.mtbf", "the fabric has no links between switches");
}

void Disturbances::read_file_of_events() {
  const Elements known(*fabric_);
  std::map<Route, std::size_t> places;
  read_events(settings().file, settings().log_unit, parameters_->workload.ignored_columns,
              [&](Seconds time, const std::string& name, Ratio share) {
                const Route channels = known.channels_of(name);
                if (std::ranges::any_of(channels, [&](ChannelId id) { return fabric_->channels[id].is_fat_pipe; }))
                  refuse("{} is a fat pipe, whose speed cannot change", excerpt(name));
                const auto [place, is_new] = places.try_emplace(channels, elements.size());
                if (is_new) elements.push_back({name, channels});
                listed.push_back({time, place->second, share});
              });
  std::ranges::stable_sort(listed, {}, &Event::time);
}

std::shared_ptr<const Routing> Disturbances::routing_without(const Route& channels) const {
  Route cables;
  for (const ChannelId id : channels)
    if (fabric_->topology && id >= first_of_topology_ &&
        fabric_->topology->graph->joins_switches(id - first_of_topology_))
      cables.push_back(id - first_of_topology_);
  return cables.empty() ? fabric_->routing : network::routing_without(*parameters_, *fabric_, cables);
}

Seconds Disturbances::longest_run(Seconds undisturbed) const {
  constexpr Seconds longest_wait = 300;
  Ratio least = 1;
  for (const Event& event : listed)
    if (event.share > 0) least = std::min(least, event.share);
  const Seconds wait = listed.empty() ? 100 * settings().repair.value_or(0) : listed.back().time;
  return undisturbed / least + std::min(wait + settings().reroute_time, longest_wait);
}

std::string Disturbances::in_words() const {
  if (settings().mtbf)
    return fmt::format("failures.mtbf: one of {} fails every {} on average", count_of(elements.size(), "link"),
                       format_quantity(*settings().mtbf / static_cast<double>(elements.size()), Unit::seconds));
  return fmt::format("{}: {} of {}, from {} to {}, with {}", settings().file, count_of(listed.size(), "event"),
                     count_of(elements.size(), "link or switch", "links and switches"),
                     format_quantity(listed.front().time, Unit::seconds),
                     format_quantity(listed.back().time, Unit::seconds),
                     count_of(static_cast<std::size_t>(std::ranges::count(listed, 0, &Event::share)), "failure"));
}

}  // namespace weft
