#pragma once

#include <cstddef>
#include <vector>

#include "core/units.hpp"

namespace weft {

struct Transition {
  std::size_t from;
  std::size_t to;
  double rate;
};

/// The long-run share of time in each state of a continuous-time Markov chain that has one closed class, to which
/// `likely` belongs. Precision is best if that state is among the likeliest.
[[nodiscard]] std::vector<Ratio> stationary(std::size_t states, const std::vector<Transition>& transitions,
                                            std::size_t likely);

/// Moves a distribution over the states on by `span`, and returns its mean over that time. It takes `steps` implicit
/// Euler steps.
[[nodiscard]] std::vector<Ratio> evolve(std::vector<Ratio>& distribution, const std::vector<Transition>& transitions,
                                        Seconds span, std::size_t steps);

}  // namespace weft
