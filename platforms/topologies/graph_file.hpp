#pragma once

#include "core/files.hpp"
#include "core/topology_settings.hpp"

namespace weft {

/// What the file of a `graph` says.
struct GraphFile {
  struct Host {
    std::uint32_t at;
    LinkSpeed speed;
  };
  struct Link {
    std::uint32_t a;
    std::uint32_t b;
    LinkSpeed speed;
    Seconds latency_back = speed.latency;
  };

  std::vector<std::string> switches{};
  std::vector<Host> hosts{};
  std::vector<Link> links{};
};

// Each refuses a bad file with its line. What the file leaves open comes from the settings.

/// Rows of `from,to[,bandwidth,latency]`. Switches are numbered as they first appear, or by their names if those are
/// all numbers.
[[nodiscard]] GraphFile read_link_table(const TopologySettings& settings);
[[nodiscard]] GraphFile read_graphml_links(const TopologySettings& settings);
/// BookSim's listing. Its latencies are multiples of `link.latency`.
[[nodiscard]] GraphFile read_anynet(const TopologySettings& settings);

}  // namespace weft
