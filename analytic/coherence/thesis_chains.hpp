#pragma once

#include <cmath>
#include <map>
#include <vector>

#include "core/systems/shared_memory.hpp"

// Taniguchi's chains, with the thesis's numbers for states and equations. Times are in microseconds, because eqs. 11
// and 15 to 22 use rates as probabilities.

namespace weft::shared_memory::thesis {

inline constexpr Seconds microsecond = 1e-6;

using States = std::vector<int>;

/// States that a processor passes, and the probability that it does.
struct Branch {
  Ratio probability;
  States states;
};

/// A row of table 3, for states that differ only in their place.
struct Residence {
  States states;
  double time;
  Activity activity = Activity::cache;
};

struct Chain {
  std::vector<Residence> residences;  ///< States that are not listed take no time.
  std::vector<Branch> read;
  std::vector<Branch> write;
  std::vector<Branch> serving;  ///< From state 1, in place of an access of its own.
  int private_access;
  States send_control;  ///< Eq. 23's V.
  States send_line;
};

/// The thesis's symbols.
struct Symbols {
  Symbols(const Parameters& parameters, std::size_t nodes, Seconds tau_seconds)
      : n(static_cast<double>(nodes)),
        h(parameters.hit_ratio),
        r(parameters.read_ratio),
        s(parameters.share),
        t0(parameters.instruction_time / microsecond),
        t1(parameters.cache_time / microsecond),
        t2(parameters.memory_time / microsecond),
        t3(parameters.interface_time / microsecond),
        tau(tau_seconds / microsecond),
        p_c(DrawnSharing(parameters, nodes).clean),
        p_d(DrawnSharing(parameters, nodes).dirty),
        line_share(parameters.line_size / parameters.cache_size) {}

  double n, h, r, s, t0, t1, t2, t3, tau, p_c, p_d, line_share;  // NOLINT(readability-isolate-declaration)
  double m = 1 - h;
  double w = 1 - r;
  double p_i = 1 - p_c - p_d;
  double p_x = std::pow(1 - (h * p_c * w + m * (1 - p_d) * w), n - 1);  // Eqs. 7 and 8.
};

/// A chain's steady state.
struct Steady {
  std::map<int, Ratio> shares;    ///< Eq. 1.
  std::map<int, double> escapes;  ///< Eq. 2.

  [[nodiscard]] static double sum(const std::map<int, double>& values, const States& states) {
    double total = 0;
    for (const int state : states) total += values.contains(state) ? values.at(state) : 0;
    return total;
  }
};

// Each gives the chain that follows from the last steady state.
[[nodiscard]] Chain ring_uma(const Symbols& v, const Steady& last);
[[nodiscard]] Chain ring_numa(const Symbols& v, const Steady& last);
[[nodiscard]] Chain mesh_numa(const Symbols& v, const Steady& last);

}  // namespace weft::shared_memory::thesis
