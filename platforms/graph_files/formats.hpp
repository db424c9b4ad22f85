#pragma once

#include "platforms/graph_files/graph_file.hpp"

namespace weft {

/// `topology.format`, or else what the file's name and first lines show.
[[nodiscard]] GraphFormat format_of(const GraphSettings& settings);

/// In its format, and with the hosts where `topology.hosts_on` and `topology.host_nodes` put them.
[[nodiscard]] GraphFile read_graph_file(const GraphSettings& settings);

/// What has been made of the file, for the user to check.
[[nodiscard]] std::string graph_summary(const GraphSettings& settings);

// Each refuses a bad file with its line.

/// Rows of `from,to[,bandwidth,latency]`. Switches are numbered as they first appear, or by their names if those are
/// all numbers.
[[nodiscard]] GraphFile read_link_table(const GraphSettings& settings);
[[nodiscard]] GraphFile read_graphml_links(const GraphSettings& settings);
/// BookSim's listing. Its latencies are multiples of `link.latency`.
[[nodiscard]] GraphFile read_anynet(const GraphSettings& settings);
[[nodiscard]] GraphFile read_ns3_topology(const GraphSettings& settings);
[[nodiscard]] GraphFile read_netbench_topology(const GraphSettings& settings);
/// The latencies of its switches are part of those of its links.
[[nodiscard]] GraphFile read_htsim_topology(const GraphSettings& settings);
[[nodiscard]] GraphFile read_ibnetdiscover(const GraphSettings& settings);
[[nodiscard]] GraphFile read_slurm_topology(const GraphSettings& settings);

}  // namespace weft
