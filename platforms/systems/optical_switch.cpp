#include "platforms/systems/optical_switch.hpp"

#include <fmt/format.h>

#include "platforms/platform.hpp"
#include "platforms/topology.hpp"

namespace weft::optical_switch {
namespace {

class MasterAndSlaves : public Topology {
 public:
  explicit MasterAndSlaves(const Parameters& parameters) : parameters_(&parameters) {}

  [[nodiscard]] Platform platform() const override {
    const Parameters& parameters = *parameters_;
    Platform result;
    result.properties = {{"weft.routing", "master-slave"},
                         {"weft.slaves", std::to_string(parameters.slaves)},
                         {"weft.units", std::to_string(parameters.units)}};
    const auto connect = [&](VertexId below, VertexId above, const char* suffix) {
      result.join(
          below, above,
          result.add_link({result.vertices[below].name + suffix, parameters.bandwidth, parameters.fibre_delay}));
    };
    for (std::size_t slave = 0; slave < parameters.slaves; ++slave) result.add_host(fmt::format("s{}", slave));
    const VertexId master = result.add_host("master");
    for (VertexId slave = 0; slave < parameters.slaves; ++slave)
      for (std::size_t unit = 0; unit < parameters.units; ++unit)
        connect(result.add_host(fmt::format("s{}-u{}", slave, unit), parameters.cpus), slave, "-wavelength");
    for (VertexId slave = 0; slave < parameters.slaves; ++slave) connect(slave, master, "-trunk");
    return result;
  }

 private:
  [[nodiscard]] bool splits_links() const override { return false; }

  void classify(Fabric& fabric) const override {
    fabric.groups = {"wavelength"};
    // Only the switches run actors.
    fabric.nodes.resize(parameters_->slaves + 1);
  }

  const Parameters* parameters_;
};

}  // namespace

Platform platform(const Parameters& parameters) { return MasterAndSlaves(parameters).platform(); }

Fabric fabric(const Parameters& parameters, const Platform& platform) {
  return MasterAndSlaves(parameters).wire(platform);
}

std::vector<bool> used_channels(const Parameters& parameters, const Fabric& fabric) {
  std::vector<bool> used(parameters.slaves * parameters.units, true);
  used.resize(fabric.channels.size(), parameters.remote_share > 0);
  return used;
}

}  // namespace weft::optical_switch
