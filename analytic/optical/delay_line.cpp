#include "analytic/optical/delay_line.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include <boost/math/special_functions/expint.hpp>
#include <boost/math/special_functions/gamma.hpp>

#include "analytic/theory/bisection.hpp"
#include "analytic/theory/queueing.hpp"

namespace weft::optical_switch {
namespace {

/// The wait behind `sources` periodic sources, as a share of that behind Poisson arrivals (the nD/D/1 queue).
Ratio periodic_share(Ratio load, double sources) {
  // Near full load the sum has too many terms, and its first order in 1/sources is enough.
  if (const double smoothing = 1 / (sources * std::pow(1 - load, 2)); smoothing < 1e-3) return 1 - smoothing;
  double sum = 0;
  double addend = 1;
  for (int k = 1; k < sources && addend > 1e-12; ++k) {
    sum += addend * (1 - k / sources);
    addend *= load * (1 - k / sources);
  }
  return sum * (1 - load);
}

/// Over a time τ, a source shows the share min(1, S²/τ²) of a periodic one's evenness. This is the mean of that,
/// weighted by τ, where τ has a gamma distribution of shape ½ and mean `memory`.
Ratio evenness_felt(Seconds spacing, Seconds memory) {
  const double u = spacing / (2 * memory);
  const double density = std::sqrt(u / std::numbers::pi) * std::exp(-u);
  return boost::math::gamma_p(1.5, u) + 4 * u * (density - u * std::erfc(std::sqrt(u)));
}

/// How many more tries packets need if those that circle have bunched, so that their density round the loop is
/// exponentially distributed and not even. Rates are per tuning time.
double more_tries_in_bunches(Ratio load) {
  const double even = load * load / (1 - load);
  // The port is idle for the mean of 1 / (load + density) after each tuning.
  const auto idle_too_long = [&](double log_of_more) {
    const double mean = even * std::exp(log_of_more);
    const double x = load / mean;
    const double scaled = x < 500 ? std::exp(x) * boost::math::expint(1, x) : 1 / (x + 1 - 1 / x);
    return scaled / mean - (1 - load) / load;
  };
  return std::exp(bracket_of_root(idle_too_long, 0, 10, 1e-6).first);
}

}  // namespace

DelayLine::DelayLine(Seconds tuning, const std::vector<Seconds>& lines, std::optional<std::size_t> max_loops)
    : tuning_(tuning), loop_(lines.back()), later_loop_(loop_), max_loops_(max_loops) {
  // The rest of the tuning is uniform, and is rounded up to whole loops of the longest line.
  const Seconds longest = lines.back();
  const double whole = std::floor(tuning / longest);
  first_retry_ = longest * (whole + 1) * (1 - whole * longest / (2 * tuning));
  if (lines.size() == 1) return;
  // The last of those loops takes a shorter line where that is enough.
  const double loops = first_retry_ / longest;
  const Seconds odd = tuning - whole * longest;
  Seconds before = 0;
  for (const Seconds line : lines) {
    const Ratio taken = (whole * (line - before) + std::clamp(odd - before, 0.0, line - before)) / tuning;
    first_retry_ -= taken * (longest - line);
    before = line;
  }
  loop_ = first_retry_ / loops;
  if (odd > 1e-9 * tuning)
    later_loop_ = (whole * longest + *std::ranges::lower_bound(lines, odd * (1 - 1e-9))) / (whole + 1);
}

// A packet that fails again has just lost to another, whose whole tuning it must then outlast.
Seconds DelayLine::loop_in(Seconds wait) const {
  if (later_loop_ == loop_ || std::isinf(wait)) return later_loop_;
  return (wait + first_retry_) / (first_retry_ / loop_ + wait / later_loop_);
}

Obstacle DelayLine::poisson(Ratio load) const {
  if (!(load < 1)) return {1, infinity};
  // Bunches form in the time that the loop has to spare, added up over the tries of a packet.
  const Ratio bunched = std::clamp((loop_ / tuning_ - 1) / (1 - load), 0.0, 1.0);
  const double bunching = bunched > 0 && load > 0 ? std::lerp(1, more_tries_in_bunches(load), bunched) : 1;
  return {load, bunching * load * first_retry_ / (1 - load)};
}

Obstacle DelayLine::port(Ratio load, double sources, Seconds spacing) const {
  if (!(load < 1)) return poisson(load);
  const double as_periodic = sources / evenness_felt(spacing, tuning_ / std::pow(1 - load, 2));
  return {load * (sources - 1) / (sources - load), poisson(load).wait * periodic_share(load, as_periodic)};
}

std::pair<Obstacle, Obstacle> DelayLine::port_below_trunk(Ratio load, Ratio from_trunk, double sources,
                                                          Seconds spacing) const {
  if (from_trunk == 0 || !(load < 1)) return {port(load, sources, spacing), poisson(load)};
  const Ratio local = 1 - from_trunk;
  const Seconds all = local > 0 ? port(load, sources / (local * local), spacing).wait : poisson(load).wait;
  const Seconds done_before = from_trunk * poisson(load * from_trunk).wait;
  const Seconds of_local = all - load * done_before;
  return {{load, of_local}, {load * local, std::max(0.0, (all - done_before - local * of_local) / from_trunk)}};
}

Obstacle DelayLine::port_above_trunks(Ratio load, double trunks) const {
  if (!(load < 1)) return poisson(load);
  return {load * (trunks - 1) / (trunks - load), poisson(load).wait - poisson(load / trunks).wait};
}

Obstacle DelayLine::any_of(double ports, const Obstacle& each) const {
  if (ports == 0 || each.blocked == 0) return {};
  const Obstacle any = poisson(1 - std::pow(1 - each.blocked, ports));
  return std::isinf(any.wait) ? any : Obstacle{any.blocked, any.wait * (each.wait / poisson(each.blocked).wait)};
}

Obstacle DelayLine::wavelengths(double busy, std::size_t count, Seconds holding) const {
  const auto servers = static_cast<double>(count);
  if (servers * tuning_ >= holding) return {};
  if (!(busy < servers)) return poisson(1);
  const Ratio load = busy / servers;
  const Ratio waits = erlang_c(count, load);
  return {waits, waits * (holding / servers + loop_) / (2 * (1 - load))};
}

Fate DelayLine::fate(const Obstacle& obstacle) const {
  if (!max_loops_ || obstacle.blocked == 0) return {0, obstacle.wait, obstacle.wait};
  // The number of loops is taken as geometric, with the mean that it would have without a limit.
  const auto limit = static_cast<double>(*max_loops_);
  const Seconds loop = loop_in(obstacle.wait);
  const Ratio again = std::clamp(1 - obstacle.blocked * loop / obstacle.wait, 0.0, 1.0);
  const Ratio loss = std::min(1.0, obstacle.blocked * std::pow(again, limit));
  const Seconds wait = loop * obstacle.blocked * (again < 1 ? (1 - std::pow(again, limit)) / (1 - again) : limit);
  return {loss, wait, loss < 1 ? std::max(0.0, wait - loss * limit * loop) / (1 - loss) : 0};
}

}  // namespace weft::optical_switch
