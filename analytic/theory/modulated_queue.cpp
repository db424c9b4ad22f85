// A queue under Markov-modulated Poisson arrivals, solved as a quasi-birth-death process.

#include "analytic/theory/modulated_queue.hpp"

#include <algorithm>

#include <Eigen/LU>

namespace weft {
namespace {

constexpr int most_sources = 8;
constexpr int most_doublings = 64;
using Matrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, 0, most_sources + 1, most_sources + 1>;
using Row = Eigen::Matrix<double, 1, Eigen::Dynamic, Eigen::RowMajor, 1, most_sources + 1>;

/// Phase j has j sources on. Times are in service times.
struct Phases {
  Matrix generator;
  Row shares;
  Row loads;
};

/// A few sources and a steady stream, whose rate has the same mean, variance, skew and memory.
Phases phases_like(const OnOffSources& sources, Seconds service) {
  const int count = static_cast<int>(std::clamp(sources.count + 1e-6, 1.0, double{most_sources}));
  const Ratio load = sources.rate * service;
  const double spread = std::sqrt(sources.count * sources.duty * (1 - sources.duty));
  const double skew = std::sqrt(count) * (1 - 2 * sources.duty) / spread;
  const Ratio on = (1 - skew / std::hypot(2, skew)) / 2;
  const Ratio each = load * spread / (sources.count * sources.duty) / std::sqrt(count * on * (1 - on));
  const double pace = service / sources.memory;

  Phases phases{Matrix::Zero(count + 1, count + 1), Row(count + 1), Row(count + 1)};
  for (int j = 0; j <= count; ++j) {
    if (j < count) phases.generator(j, j + 1) = (count - j) * on * pace;
    if (j > 0) phases.generator(j, j - 1) = j * (1 - on) * pace;
    phases.generator(j, j) = -phases.generator.row(j).sum();
    phases.shares(j) = j == 0 ? std::pow(1 - on, count) : phases.shares(j - 1) * (count - j + 1) / j * on / (1 - on);
    phases.loads(j) = std::max(0.0, load + each * (j - count * on));
  }
  phases.loads *= load / phases.loads.dot(phases.shares);
  return phases;
}

}  // namespace

Moments wait_for_bursts(const OnOffSources& sources, Seconds service) {
  const Ratio load = sources.rate * service;
  if (load < 1e-9 || load >= 1 || sources.duty > 1 - 1e-9) return {};
  const auto [generator, shares, loads] = phases_like(sources, service);
  // Twice as many exponential services of half the length bring work of the same mean and variance.
  const Matrix one = Matrix::Identity(loads.size(), loads.size());
  const Matrix arrivals = loads.asDiagonal();
  const Matrix staying = arrivals + one - generator / 2;

  // Latouche and Ramaswami's logarithmic reduction finds the phase in which the queue first gets shorter by one.
  Matrix down = staying.inverse();
  Matrix up = down * arrivals;
  Matrix first_passage = down;
  Matrix unreturned = up;
  for (int round = 0; round < most_doublings && unreturned.maxCoeff() > 1e-13; ++round) {
    const Matrix loops = (one - up * down - down * up).inverse();
    up = loops * up * up;
    down = loops * down * down;
    first_passage += unreturned * down;
    unreturned *= up;
  }
  const Matrix ratio = arrivals * (staying - arrivals * first_passage).inverse();
  const Matrix sum = (one - ratio).inverse();

  const Row found = shares * ratio * sum;
  const Moments all{found.dot(loads) / load / 2, (found * sum).dot(loads) / load / 2};
  const Moments poisson{load / (1 - load) / 2, load / (1 - load) / (1 - load) / 2};
  const double more = all.mean - poisson.mean;
  if (!(more > 0)) return {};
  const double square = std::max(2 * more * more, all.square - poisson.square - 2 * poisson.mean * more);
  return {more * service, square * service * service};
}

}  // namespace weft
