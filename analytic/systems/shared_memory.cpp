#include "analytic/systems/shared_memory.hpp"

#include "analytic/coherence/models.hpp"
#include "analytic/rules/rule_models.hpp"

namespace weft::shared_memory {
namespace {

std::vector<std::string> measured(const Values& values) {
  if (filled_in<Parameters>(values).workload == AccessSource::trace) return {"hit_ratio", "read_ratio"};
  return {};
}

/// A fabric has no wavelengths.
auto where_it_applies(Curve (*model)(const Parameters&, const Fabric&)) {
  return [model](const Parameters& parameters, const Fabric& fabric) -> Curve {
    if (model == published && parameters.protocol != ProtocolKind::msi)
      return no_prediction("the thesis has only `msi`");
    if (!parameters.has_fabric()) return model(parameters, fabric);
    if (kind_named<network::RuleModels>(parameters.network().switching->name) == nullptr)
      return no_prediction("it has no model of this switching rule");
    return [curve = model(parameters, fabric)](Ratio share) {
      Prediction prediction = curve(share);
      for (const char* metric : {"network_utilisation", "wavelengths_filled"}) prediction.metrics.erase(metric);
      return prediction;
    };
  };
}

}  // namespace

std::vector<Model<Parameters>> models() {
  return {{"published", "The thesis's semi-Markov chains", where_it_applies(published), measured},
          {"refined", "A Markov chain on the copies of one line, with the real protocol's times",
           where_it_applies(refined), measured}};
}

}  // namespace weft::shared_memory
