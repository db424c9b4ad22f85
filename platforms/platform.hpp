#pragma once

#include <map>
#include <string>
#include <vector>

#include "platforms/link.hpp"

namespace weft {

using VertexId = std::size_t;
using LinkId = std::size_t;

/// Hosts and routers, and the links between them: all that a SimGrid platform file holds.
struct Platform {
  /// Runs the way that SimGrid calls UP, and stands for both ways. Several edges may cross one link.
  struct Edge {
    VertexId to;
    LinkId link;
  };
  struct Vertex {
    std::string name;
    std::size_t cores = 0;  ///< None on a router.
    std::vector<Edge> edges{};
  };

  std::vector<Vertex> vertices;
  std::vector<Link> links;
  /// The routing rule and the shape, which a file that replaces this platform must keep.
  std::map<std::string, std::string> properties;

  VertexId add_host(std::string name, std::size_t cores = 1);
  VertexId add_router(std::string name) { return add_host(std::move(name), 0); }
  LinkId add_link(Link link);
  void join(VertexId from, VertexId to, LinkId link) { vertices[from].edges.push_back({to, link}); }

  /// Takes every link's bandwidth and latency from a file that has passed `check_edited_file`. Refuses a change that
  /// the link cannot follow.
  void adopt(const LoadedPlatform& file);
};

}  // namespace weft
