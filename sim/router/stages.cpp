#include "sim/router/stages.hpp"

#include <limits>

namespace weft {
namespace {
constexpr SwitchId no_router = std::numeric_limits<SwitchId>::max();
constexpr Step long_ago = std::numeric_limits<Step>::min();
}  // namespace

Stages::Stages(const Fabric& fabric, const RouterSettings& settings)
    : wiring_(fabric.wiring.get()),
      lengths_{settings.routing, settings.vc_allocation, settings.switch_allocation, settings.traversal} {
  if (!settings.has_batches()) return;
  routers_.resize(fabric.channels.size(), no_router);
  for (const Wiring::Connection& connection : wiring_->connections()) routers_[connection.channel] = connection.to;
  batches_.resize(wiring_->size(), {long_ago, long_ago, long_ago, long_ago});
}

void Stages::add_source(NodeId host, ChannelId channel) {
  if (!routers_.empty() && routers_[channel] == no_router) routers_[channel] = wiring_->host_of(host);
}

}  // namespace weft
