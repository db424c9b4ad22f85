#include "analytic/rules/rule_models.hpp"

#include "platforms/systems/network.hpp"

namespace weft::network {

std::map<VcClass, std::uint32_t> vcs_by_class(const Parameters& parameters, const Fabric& fabric) {
  const std::uint32_t all = virtual_channels(parameters, fabric);
  std::map<VcClass, std::uint32_t> vcs{{any_class, all}};
  for (VcClass vc_class = 0; vc_class < fabric.routing->classes(); ++vc_class)
    vcs[vc_class] = fabric.routing->vcs_of(vc_class, all).count;
  return vcs;
}

}  // namespace weft::network
