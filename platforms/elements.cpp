#include "platforms/elements.hpp"

#include "core/errors.hpp"
#include "core/text.hpp"
#include "platforms/topologies/named_topology.hpp"
#include "platforms/topologies/servers.hpp"

namespace weft {
namespace {

std::string plain_spelling(std::string_view name) {
  return replaced(replaced(folded(trimmed(name)), "-", " "), "_", " ");
}

}  // namespace

void Elements::add(const std::string& name, const Route& channels) {
  Route& all = by_spelling_.try_emplace(plain_spelling(name), name, Route{}).first->second.channels;
  all.insert(all.end(), channels.begin(), channels.end());
}

Elements::Elements(const Fabric& fabric) {
  if (!fabric.topology) {
    for (ChannelId id = 0; id < fabric.channels.size(); ++id) {
      const std::string& name = fabric.channels[id].name;
      add(name, {id});
      if (name.ends_with("_UP") || name.ends_with("_DOWN")) add(name.substr(0, name.rfind('_')), {id});
    }
    examples_ = {by_spelling_.begin()->second.name};
    return;
  }
  const SwitchGraph graph = fabric.servers ? fabric.servers->graph() : *fabric.topology->graph;
  for (ChannelId id = 0; id < graph.channels(); ++id) {
    if (graph.is_removed(id) && fabric.channels[id].name.starts_with("free port")) continue;
    const Route cable{id, SwitchGraph::reverse(id)};
    const std::string& name = fabric.channels[id].name;
    add(name, cable);
    if (name.ends_with(" out")) add(name.substr(0, name.rfind(' ')), cable);
    if (id % 2 == 0) add(fmt::format("link-{}", id / 2), cable);
    add(graph.name_of(graph.far_end(id)), cable);
    add(fmt::format("switch-{}", graph.far_end(id)), cable);
    if (graph.joins_switches(id))
      add(fmt::format("{} to {}", graph.name_of(graph.near_end(id)), graph.name_of(graph.far_end(id))), cable);
  }
  for (NodeId host = 0; host < graph.hosts(); ++host)
    add(fabric.nodes[host], {graph.injection(host), graph.ejection(host)});
  const ChannelId last = graph.channels() - 2;
  examples_ = {fabric.nodes.front(), graph.name_of(graph.far_end(last)), fabric.channels[last].name};
}

Route Elements::channels_of(std::string_view name) const {
  const auto found = by_spelling_.find(plain_spelling(name));
  if (found == by_spelling_.end()) {
    std::vector<std::string> names;
    for (const auto& entry : by_spelling_) names.push_back(entry.second.name);
    const std::string advice = suggestion(name, names);
    std::vector<std::string> quoted;
    for (const std::string& example : examples_) quoted.push_back(excerpt(example));
    refuse("the fabric has no link or switch {}; {}", excerpt(name),
           advice.starts_with("did") ? advice : "its names are like " + listed(quoted, "and"));
  }
  Route channels = found->second.channels;
  std::ranges::sort(channels);
  channels.erase(std::ranges::unique(channels).begin(), channels.end());
  return channels;
}

}  // namespace weft
