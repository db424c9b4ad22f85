#include "analytic/systems/optical_switch.hpp"

#include <cmath>

#include "analytic/optical/optical_model.hpp"

namespace weft::optical_switch {
namespace {

constexpr int poisson_terms = 60;

/// Zhao and Sun, eq. 3 with the flow chart of figure 2: j packets in one cycle take so many cycles to work off.
Seconds scheduler_wait(double arrivals, Seconds cycle) {
  Seconds wait = 0;
  Ratio probability = std::exp(-arrivals);
  for (int j = 1; j < poisson_terms; ++j) {
    probability *= arrivals / j;
    wait += probability * std::ceil(j / (std::exp(-arrivals) - arrivals)) * cycle;
  }
  return wait;
}

Prediction published(const Parameters& parameters) {
  const auto cpus = static_cast<double>(parameters.cpus);
  const Seconds packet = parameters.packet_size / parameters.bandwidth;
  const Seconds visit = -std::expm1(-parameters.rate * cpus * packet) * packet;
  const Seconds cycle = cpus * visit;
  const double per_cycle = parameters.rate * cycle;
  const double growth_per_cycle = per_cycle - std::exp(-per_cycle);

  const Seconds tuning = parameters.tuning_time;
  // Eq. 5, and its limit where a cycle is too short for a double.
  const PerSecond per_unit = std::isnormal(per_cycle) ? -std::expm1(-per_cycle) / visit : parameters.rate * cpus;
  const double per_tuning = tuning * static_cast<double>(parameters.units) * per_unit;
  const Seconds delay_line_drift = tuning * (per_tuning / 2 - std::exp(-per_tuning / 2));  // Eq. 4.
  return {.metrics = {{"scheduler_wait", growth_per_cycle < 0 ? scheduler_wait(per_cycle, cycle) : infinity},
                      // j + 1 arrivals in one tuning time cost j tuning times.
                      {"delay_line_wait",
                       delay_line_drift < 0 ? tuning * (per_tuning + std::expm1(-per_tuning)) : infinity},
                      {"scheduler_drift", cycle * growth_per_cycle},
                      {"delay_line_drift", delay_line_drift}},
          .notes = {{"delay_line_wait", "delay_line_wait is a reconstruction, as the paper's eq. 6 is lost"}}};
}

}  // namespace

std::vector<Model<Parameters>> models() {
  return {{"published", "The paper's formulas, with a reconstruction of its lost eq. 6",
           along(&Parameters::rate, published)},
          {"refined", "M/D/1 units, and delay lines as retrial queues", refined}};
}

}  // namespace weft::optical_switch
