#include "sim/router/stages.hpp"

#include <limits>

#include <boost/range/iterator_range.hpp>

namespace weft {
namespace {
constexpr SwitchId no_router = std::numeric_limits<SwitchId>::max();
constexpr Step long_ago = std::numeric_limits<Step>::min();
}  // namespace

Stages::Stages(const Fabric& fabric, const RouterSettings& settings)
    : wiring_(fabric.wiring.get()),
      lengths_{settings.routing, settings.vc_allocation, settings.switch_allocation, settings.traversal} {
  if (!settings.has_batches()) return;
  const Wiring::Graph& graph = wiring_->graph();
  routers_.resize(fabric.channels.size(), no_router);
  for (const auto edge : boost::make_iterator_range(edges(graph))) routers_[graph[edge].channel] = graph[edge].to;
  batches_.resize(num_vertices(graph), {long_ago, long_ago, long_ago, long_ago});
}

void Stages::add_source(NodeId host, ChannelId channel) {
  if (!routers_.empty() && routers_[channel] == no_router) routers_[channel] = wiring_->host_of(host);
}

}  // namespace weft
