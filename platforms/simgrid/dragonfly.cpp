#include "platforms/simgrid/dragonfly.hpp"

#include <algorithm>

#include "core/errors.hpp"

namespace weft {
namespace {

std::uint32_t link_named(const LinkNumbers& numbers, const std::string& name) {
  const auto found = numbers.find(name);
  if (found == numbers.end()) refuse("this SimGrid builds a dragonfly without the link {}, which weft needs", name);
  return found->second;
}

}  // namespace

Dragonfly::Dragonfly(const Cluster& cluster, const LinkNumbers& numbers, std::size_t& serial)
    : groups_(cluster.parameters[0][0]), chassis_(cluster.parameters[1][0]), blades_(cluster.parameters[2][0]) {
  find_links(cluster, numbers, serial);
  if (!cluster.has_limiters) return;
  // The routers' limiters are numbered downward.
  for (const Router& router : routers())
    limiters_.push_back(
        link_named(numbers, fmt::format("{}_link_{}_limiter", cluster.id, 2 * cluster.hosts - 1 - number_of(router))));
}

std::vector<Dragonfly::Router> Dragonfly::routers() const {
  std::vector<Router> all;
  for (std::size_t number = 0; number < groups_ * chassis_ * blades_; ++number)
    all.push_back({number / blades_ / chassis_, number / blades_ % chassis_, number % blades_});
  return all;
}

void Dragonfly::find_links(const Cluster& cluster, const LinkNumbers& numbers, std::size_t& serial) {
  // The two ways of the next link, which are one and the same unless it is split-duplex.
  const auto next_link = [&](const std::string& stem) {
    const std::string name = fmt::format("{}_{}", stem, serial++);
    const bool is_split = !numbers.contains(name);
    const std::pair ways{link_named(numbers, is_split ? name + "_UP" : name),
                         link_named(numbers, is_split ? name + "_DOWN" : name)};
    cables_.insert(cables_.end(), {ways.first, ways.second});
    return ways;
  };
  const auto join = [&](const Router& a, const Router& b, const std::string& stem) {
    std::tie(links_[{a, b}], links_[{b, a}]) = next_link(stem);
  };

  for (const Router& router : routers()) {
    for (std::size_t host = 0; host < cluster.parameters[3][0]; ++host) {
      const auto [up, down] = next_link(fmt::format("local_link_from_router_{}_to_node_{}", number_of(router), host));
      router_of_host_link_[up] = router_of_host_link_[down] = router;
    }
  }
  for (const auto& [group, chassis, blade] : routers())
    for (std::size_t other = blade + 1; other < blades_; ++other)
      join({group, chassis, blade}, {group, chassis, other},
           fmt::format("green_link_in_chassis_{}_between_routers_{}_and_{}", chassis, blade, other));
  for (std::size_t number = 0; number < groups_ * chassis_; ++number) {
    const std::size_t group = number / chassis_;
    const std::size_t chassis = number % chassis_;
    for (std::size_t other = chassis + 1; other < chassis_; ++other)
      for (std::size_t blade = 0; blade < blades_; ++blade)
        join({group, chassis, blade}, {group, other, blade},
             fmt::format("black_link_in_group_{}_between_chassis_{}_and_{}_blade_{}", group, chassis, other, blade));
  }
  for (std::size_t group = 0; group < groups_; ++group) {
    for (std::size_t other = group + 1; other < groups_; ++other) {
      const Router a{group, 0, other};
      const Router b{other, 0, group};
      join(
          a, b,
          fmt::format("blue_link_between_group_{}_and_{}_routers_{}_and_{}", group, other, number_of(a), number_of(b)));
    }
  }
}

LinkList Dragonfly::between(const Router& from, const Router& to) const {
  LinkList route;
  Router at = from;
  const auto enter = [&](const Router& next) {
    if (!limiters_.empty()) route.push_back(limiters_[number_of(next)]);
    at = next;
  };
  const auto hop_to = [&](const Router& next) {
    if (next == at) return;
    route.push_back(links_.at({at, next}));
    enter(next);
  };
  const auto cross_group_to = [&](const Router& goal) {
    hop_to({at.group, at.chassis, goal.blade});
    hop_to(goal);
  };
  enter(from);
  if (from.group != to.group) {
    // In the first chassis of each group, router n has the link to group n.
    cross_group_to({from.group, 0, to.group});
    hop_to({to.group, 0, from.group});
  }
  cross_group_to(to);
  return route;
}

void Dragonfly::correct(LinkList& route) const {
  const auto is_host_link = [&](std::uint32_t link) { return router_of_host_link_.contains(link); };
  for (auto entry = std::ranges::find_if(route, is_host_link); entry != route.end();) {
    const auto exit = std::find_if(entry + 1, route.end(), is_host_link);
    if (exit == route.end()) return;
    const LinkList inside = between(router_of_host_link_.at(*entry), router_of_host_link_.at(*exit));
    const auto start = route.insert(route.erase(entry + 1, exit), inside.begin(), inside.end());
    entry = std::find_if(start + std::ssize(inside) + 1, route.end(), is_host_link);
  }
}

}  // namespace weft
