#pragma once

#include <cstdint>
#include <map>
#include <unordered_map>

#include "platforms/link.hpp"
#include "platforms/simgrid/cluster.hpp"

namespace weft {

/// The minimal routes of a dragonfly cluster, over the links that SimGrid has built for it. SimGrid's own routes forget
/// which chassis they are in after a hop inside one, and so skip links or take the wrong ones.
class Dragonfly {
 public:
  /// SimGrid numbers the links through all the dragonflies of a file. `serial` is moved past this one's.
  Dragonfly(const Cluster& cluster, const LinkNumbers& numbers, std::size_t& serial);

  /// Replaces what a route crosses between its first and its last router of this dragonfly.
  void correct(LinkList& route) const;

  [[nodiscard]] const LinkList& cables() const { return cables_; }

 private:
  struct Router {
    std::size_t group;
    std::size_t chassis;
    std::size_t blade;

    auto operator<=>(const Router&) const = default;
  };

  [[nodiscard]] std::vector<Router> routers() const;
  [[nodiscard]] std::size_t number_of(const Router& router) const {
    return (router.group * chassis_ + router.chassis) * blades_ + router.blade;
  }
  void find_links(const Cluster& cluster, const LinkNumbers& numbers, std::size_t& serial);
  [[nodiscard]] LinkList between(const Router& from, const Router& to) const;

  std::size_t groups_;
  std::size_t chassis_;  ///< In a group.
  std::size_t blades_;   ///< In a chassis. Each has one router.
  LinkList cables_;
  std::unordered_map<std::uint32_t, Router> router_of_host_link_;
  std::map<std::pair<Router, Router>, std::uint32_t> links_;
  LinkList limiters_;  ///< By router, if it has any.
};

}  // namespace weft
