#include "analytic/systems/shared_memory.hpp"

#include "analytic/coherence/models.hpp"

namespace weft::shared_memory {
namespace {

std::vector<std::string> measured(const Values& values) {
  if (filled_in<Parameters>(values).workload == AccessSource::trace) return {"hit_ratio", "read_ratio"};
  return {};
}

}  // namespace

std::vector<Model<Parameters>> models() {
  return {{"published", "The thesis's semi-Markov chains", published, measured},
          {"refined", "A Markov chain on the copies of one line, with the real protocol's times", refined, measured}};
}

}  // namespace weft::shared_memory
