#pragma once

#include "core/topology_settings.hpp"

namespace weft {

enum class GraphFormat { evident, csv, graphml, anynet, ns3, netbench, htsim, ibnetdiscover, slurm };
enum class LinksListed { evident, once, each_way };
enum class PathLength { hops, latency };

/// The keys of `topology.kind: graph`.
struct GraphKeys {
  std::string file;
  GraphFormat format;
  LinksListed links_listed;
  std::string hosts_on;
  std::string host_nodes;
  std::string ignored_columns;
  PathLength path_length;

  static GraphKeys declare(ParameterReader& read);
};

using GraphSettings = Joined<TopologySettings, GraphKeys>;

}  // namespace weft
