#include "platforms/graph_files/graph_settings.hpp"

namespace weft {

GraphKeys GraphKeys::declare(ParameterReader& read) {
  return {
      .file = read.file({.key = "topology.file", .role = Role::shape, .help = "The switches and links of a `graph`"}),
      .format = read.choice<GraphFormat>(
          {.key = "topology.format",
           .preset = "auto",
           .choices = {"auto", "csv", "graphml", "anynet", "ns3", "netbench", "htsim", "ibnetdiscover", "slurm"},
           .role = Role::shape,
           .help = "Format of the graph's file. `auto` goes by its first lines, and knows all but `anynet`"}),
      .links_listed = read.choice<LinksListed>(
          {.key = "topology.links_listed",
           .preset = "auto",
           .choices = {"auto", "once", "each-way"},
           .role = Role::shape,
           .help = "Whether a row and its reverse are two links (`once`) or one, where only some rows have a reverse"}),
      .hosts_on = read.text({.key = "topology.hosts_on",
                             .absent = "auto",
                             .role = Role::shape,
                             .help = "The switches that have `hosts_per_switch` hosts, as in leaf* or [0-15]",
                             .lists_names = true}),
      .host_nodes = read.text({.key = "topology.host_nodes",
                               .absent = "auto",
                               .role = Role::shape,
                               .help = "The nodes of the file that are hosts and not switches, in the same form",
                               .lists_names = true}),
      .ignored_columns = read.text({.key = "topology.ignore_columns",
                                    .absent = "none",
                                    .role = Role::shape,
                                    .help = "Columns or attributes of the graph's file that have no bearing",
                                    .lists_names = true}),
      .path_length = read.choice<PathLength>({.key = "topology.path_length",
                                              .preset = "hops",
                                              .choices = {"hops", "latency"},
                                              .role = Role::shape,
                                              .help = "The measure of a path's length in a `graph`"}),
  };
}

}  // namespace weft
