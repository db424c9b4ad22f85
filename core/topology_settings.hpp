#pragma once

#include <optional>

#include "core/description.hpp"
#include "core/grid_size.hpp"
#include "core/parameter.hpp"

namespace weft {

enum class TopologyKind { mesh, torus, fat_tree, dragonfly, hyperx, graph };
enum class GraphFormat { evident, csv, graphml, anynet, ns3, netbench, htsim, ibnetdiscover, slurm };
enum class LinksListed { evident, once, each_way };
enum class PathLength { hops, latency };
enum class Ties { widest, spread, random, first };
enum class HostOrder { by_switch, floor_plan };

struct LinkSpeed {
  BytesPerSecond bandwidth;
  Seconds latency;
};

inline constexpr double most_named_hosts = 262'144;
inline constexpr double most_named_cables = 2e6;
/// Of a graph, or with failed links. Their routes need the distance between every two switches.
inline constexpr double most_irregular_switches = 16'000;

/// The keys under `topology`, and those of its links and their failures.
struct TopologySettings {
  std::optional<TopologyKind> kind;
  std::string size;
  std::size_t hosts_per_switch;
  std::size_t ports;
  std::size_t levels;
  std::optional<std::size_t> given_pods;
  double taper;
  std::size_t switches_per_group;
  std::size_t global_links;
  std::optional<std::size_t> given_groups;
  std::string file;
  GraphFormat format;
  LinksListed links_listed;
  std::string hosts_on;
  std::string host_nodes;
  std::string ignored_columns;
  PathLength path_length;
  Ties ties;
  HostOrder host_order;
  bool latency_by_distance;
  double failed_links;  ///< A share if it is below 1, and else a count.
  std::uint64_t failure_seed;
  LinkSpeed link;
  LinkSpeed host_link;
  LinkSpeed global_link;

  static TopologySettings declare(ParameterReader& read);
  [[nodiscard]] Objections objections() const;

  [[nodiscard]] std::size_t pods() const { return given_pods.value_or(ports); }
  [[nodiscard]] std::size_t groups() const { return given_groups.value_or(switches_per_group * global_links + 1); }
  /// Only the shortest paths of a graph can differ in their links.
  [[nodiscard]] bool takes_widest() const { return kind == TopologyKind::graph && ties == Ties::widest; }
  /// Of a fat tree's leaf: the most that leave it ports for `taper` times as many hosts. 0 if no number does.
  [[nodiscard]] std::size_t links_up() const;
};

}  // namespace weft
