#include "platforms/routings/rising_classes.hpp"

#include <map>

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/depth_first_search.hpp>

namespace weft {
namespace {

template <class Visit>
void for_each_route(const Fabric& fabric, const Visit& visit) {
  Route route;
  const auto nodes = static_cast<NodeId>(fabric.nodes.size());
  for (NodeId to = 0; to < nodes; ++to) {
    for (NodeId from = 0; from < nodes; ++from) {
      route.clear();
      fabric.routing->extend(route, from, to);
      if (!route.empty()) visit(from, to, route);
    }
  }
}

/// Another routing's routes, with a channel more at the ends where a host has one.
class WithHostChannels final : public FixedRouting {
 public:
  WithHostChannels(std::shared_ptr<const Routing> routes, Route injections, Route ejections)
      : routes_(std::move(routes)), injections_(std::move(injections)), ejections_(std::move(ejections)) {}

  void extend(Route& route, NodeId from, NodeId to) const override {
    const std::size_t start = route.size();
    routes_->extend(route, from, to);
    if (route.size() == start) return;
    if (injections_[from] != no_channel)
      route.insert(route.begin() + static_cast<std::ptrdiff_t>(start), injections_[from]);
    if (ejections_[to] != no_channel) route.push_back(ejections_[to]);
  }
  [[nodiscard]] std::size_t most_hops() const override { return routes_->most_hops() + 2; }

 private:
  std::shared_ptr<const Routing> routes_;
  Route injections_;
  Route ejections_;
};

/// A depth-first search of the channels' dependencies finishes a channel after all that it leads to, unless they close
/// a cycle. The class rises on just those turns.
class RisingClasses final : public FixedRouting {
 public:
  explicit RisingClasses(const Fabric& fabric) : routes_(fabric.routing), finished_(fabric.channels.size()) {
    boost::adjacency_list<boost::setS> dependencies(fabric.channels.size());
    for_each_route(fabric, [&](NodeId, NodeId, const Route& route) {
      for (std::size_t hop = 1; hop < route.size(); ++hop) add_edge(route[hop - 1], route[hop], dependencies);
    });
    std::size_t time = 0;
    std::vector<boost::default_color_type> colours(finished_.size());
    depth_first_search(dependencies, make_dfs_visitor(stamp_times(finished_.data(), time, boost::on_finish_vertex())),
                       colours.data());
    for_each_route(fabric, [&](NodeId, NodeId, const Route& route) {
      classes_ = std::max(classes_, static_cast<VcClass>(class_at(route, route.size() - 1) + 1));
    });
  }

  void extend(Route& route, NodeId from, NodeId to) const override { routes_->extend(route, from, to); }
  void add_ways(const Header& header, Ways& ways) const override {
    thread_local Route route;  // Keeps its memory.
    route.clear();
    extend(route, header.from, header.to);
    if (header.hops < route.size()) ways.push_back({route[header.hops], class_at(route, header.hops)});
  }
  [[nodiscard]] std::size_t most_hops() const override { return routes_->most_hops(); }
  [[nodiscard]] VcClass classes() const override { return classes_; }

 private:
  [[nodiscard]] VcClass class_at(const Route& route, std::size_t hop) const {
    VcClass vc_class = 0;
    for (std::size_t i = 1; i <= hop; ++i)
      if (finished_[route[i]] >= finished_[route[i - 1]]) ++vc_class;
    return vc_class;
  }

  std::shared_ptr<const Routing> routes_;
  std::vector<std::size_t> finished_;  ///< By channel.
  VcClass classes_ = 1;
};

/// By host: whether one channel starts all its routes, or ends them, and is part of no other.
struct OwnChannels {
  explicit OwnChannels(const Fabric& fabric)
      : starts(fabric.nodes.size()), ends(fabric.nodes.size()), uses(fabric.channels.size()) {
    for_each_route(fabric, [&](NodeId from, NodeId to, const Route& route) {
      for (const ChannelId channel : route) ++uses[channel];
      // A route of one link passes no router.
      if (route.size() == 1) ++uses[route[0]];
      ++starts[from][route.front()];
      ++ends[to][route.back()];
    });
  }

  using Counts = std::map<ChannelId, std::size_t>;
  [[nodiscard]] bool is_own(const Counts& counts) const {
    return counts.empty() || (counts.size() == 1 && counts.begin()->second == uses[counts.begin()->first]);
  }

  std::vector<Counts> starts;
  std::vector<Counts> ends;
  std::vector<std::size_t> uses;
};

}  // namespace

Fabric with_routers(const Fabric& fabric) {
  const OwnChannels own(fabric);
  Fabric result = fabric;
  const auto add = [&](NodeId host, const char* direction) {
    const std::string name = fabric.nodes[host] + direction;
    result.channels.push_back({.name = name,
                               .group = static_cast<std::uint32_t>(result.groups.size()),
                               .bandwidth = fabric.host_bandwidth(host)});
    result.groups.push_back(name);
    return static_cast<ChannelId>(result.channels.size() - 1);
  };
  Route injections;
  Route ejections;
  for (NodeId host = 0; host < fabric.nodes.size(); ++host) {
    injections.push_back(own.is_own(own.starts[host]) ? no_channel : add(host, " out"));
    ejections.push_back(own.is_own(own.ends[host]) ? no_channel : add(host, " in"));
  }
  result.routing = std::make_shared<WithHostChannels>(fabric.routing, std::move(injections), std::move(ejections));
  return with_rising_classes(result);
}

Fabric with_rising_classes(const Fabric& fabric) {
  Fabric result = fabric;
  result.routing = std::make_shared<RisingClasses>(fabric);
  return result;
}

}  // namespace weft
