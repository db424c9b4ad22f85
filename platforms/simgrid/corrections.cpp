#include "platforms/simgrid/corrections.hpp"

#include <cstdint>
#include <map>
#include <memory>

#include "platforms/simgrid/cabling.hpp"
#include "platforms/simgrid/dragonfly.hpp"
#include "platforms/simgrid/elements.hpp"

namespace weft {
namespace {

/// The clusters of a file. SimGrid tells only by a link's name which cluster it has built the link for.
class Clusters {
 public:
  Clusters(const XmlFile& file, const LinkNumbers& numbers) {
    std::size_t dragonfly_links = 0;
    std::size_t fat_tree_links = 0;
    file.for_each_element([&](const pugi::xml_node& element) {
      if (is_element(element, {"link"})) declared_.insert(element.attribute("id").value());
      if (!is_element(element, {"cluster"})) return;
      const Cluster& cluster = by_id_.emplace(element.attribute("id").value(), element).first->second;
      if (cluster.layout == Cluster::Layout::fat_tree)
        fat_trees_[fat_tree_links += cluster.fat_tree_links()] = &cluster;
      if (cluster.layout != Cluster::Layout::dragonfly) return;
      for (const std::uint32_t link : dragonflies.emplace_back(cluster, numbers, dragonfly_links).cables())
        by_dragonfly_link_[link] = &cluster;
    });
  }

  /// Null if no cluster has built the link. The halves of a split-duplex link are of no concern here.
  [[nodiscard]] const Cluster* owner(std::uint32_t link, const std::string& name) const {
    if (declared_.contains(name) || name.ends_with("_UP") || name.ends_with("_DOWN")) return nullptr;
    if (const auto found = by_dragonfly_link_.find(link); found != by_dragonfly_link_.end()) return found->second;
    if (const auto found = by_id_.find(name.substr(0, name.rfind("_link_"))); found != by_id_.end())
      return &found->second;
    if (!name.starts_with("link_from_")) return nullptr;
    const auto tree = fat_trees_.upper_bound(std::stoul(name.substr(name.rfind('_') + 1)));
    return tree != fat_trees_.end() ? tree->second : nullptr;
  }

  std::vector<Dragonfly> dragonflies;

 private:
  std::unordered_set<std::string> declared_;
  std::map<std::string, Cluster> by_id_;
  std::map<std::size_t, const Cluster*> fat_trees_;  ///< By the number after that of their last link.
  std::unordered_map<std::uint32_t, const Cluster*> by_dragonfly_link_;
};

}  // namespace

PlatformContents corrected(PlatformContents platform, const Path& file) {
  const XmlFile xml(file, "platform", std::string::npos, pugi::encoding_utf8);
  Clusters clusters(xml, platform.link_numbers());
  for (std::uint32_t number = 0; number < platform.links.size(); ++number) {
    Link& link = platform.links[number];
    const Cluster* cluster = clusters.owner(number, link.name);
    if (cluster == nullptr) continue;
    if (link.name.ends_with("_limiter"))
      link.use = LinkUse::limiter;
    else if (cluster->has_fat_pipes)
      link.sharing = SharingPolicy::fat_pipe;
  }

  const auto cabling = std::make_shared<Cabling>(xml, platform);
  platform.route = [cabling, dragonflies = std::move(clusters.dragonflies), ask_simgrid = std::move(platform.route)](
                       std::size_t from, std::size_t to, LinkList& links) -> std::optional<Seconds> {
    // SimGrid's Dijkstra never returns from a search for a host that it cannot reach.
    if (!cabling->may_join(from, to)) return {};
    const std::optional<Seconds> distance = ask_simgrid(from, to, links);
    if (!distance || !cabling->put_in_travel_order(from, to, links)) return {};
    for (const Dragonfly& dragonfly : dragonflies) dragonfly.correct(links);
    return distance;
  };
  return platform;
}

}  // namespace weft
