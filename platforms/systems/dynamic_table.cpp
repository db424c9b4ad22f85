#include "platforms/systems/dynamic_table.hpp"

#include <fmt/format.h>

#include "platforms/platform.hpp"
#include "platforms/topology.hpp"

namespace weft::dynamic_table {
namespace {

class Star : public Topology {
 public:
  Star(const Parameters& parameters, std::size_t seats) : parameters_(&parameters), seats_(seats) {}

  [[nodiscard]] Platform platform() const override {
    Platform result;
    result.properties = {{"weft.routing", "star"}, {"weft.machines", std::to_string(seats_)}};
    for (std::size_t seat = 0; seat < seats_; ++seat) result.add_host(fmt::format("m{}", seat));
    const VertexId hub = result.add_host("switch");
    for (VertexId seat = 0; seat < seats_; ++seat)
      result.join(seat, hub,
                  result.add_link({fmt::format("m{}-link", seat), parameters_->bandwidth, parameters_->latency}));
    return result;
  }

 private:
  [[nodiscard]] bool splits_links() const override { return false; }

  const Parameters* parameters_;
  std::size_t seats_;
};

}  // namespace

Platform platform(const Parameters& parameters, std::size_t seats) { return Star(parameters, seats).platform(); }

Fabric fabric(const Parameters& parameters, const Platform& platform) {
  return Star(parameters, platform.links.size()).wire(platform);
}

}  // namespace weft::dynamic_table
