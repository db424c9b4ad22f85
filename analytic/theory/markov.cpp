#include "analytic/theory/markov.hpp"

#include <stdexcept>

#include <Eigen/SparseLU>

namespace weft {

std::vector<Ratio> stationary(std::size_t states, const std::vector<Transition>& transitions, std::size_t likely) {
  // One balance equation is redundant. Fixing one state's weight in its place keeps the matrix sparse.
  const auto fixed = static_cast<int>(likely);
  std::vector<Eigen::Triplet<double>> entries{{fixed, fixed, 1}};
  for (const Transition& transition : transitions) {
    const auto from = static_cast<int>(transition.from);
    const auto to = static_cast<int>(transition.to);
    if (from != fixed) entries.emplace_back(from, from, -transition.rate);
    if (to != fixed) entries.emplace_back(to, from, transition.rate);
  }
  const auto size = static_cast<Eigen::Index>(states);
  Eigen::SparseMatrix<double> balance(size, size);
  balance.setFromTriplets(entries.begin(), entries.end());
  const Eigen::SparseLU<Eigen::SparseMatrix<double>> solver(balance);
  if (solver.info() != Eigen::Success) throw std::logic_error("a Markov chain has no single steady state");
  Eigen::VectorXd weights = solver.solve(Eigen::VectorXd::Unit(size, fixed).eval());
  weights = weights.cwiseMax(0);
  weights /= weights.sum();
  return {weights.begin(), weights.end()};
}

std::vector<Ratio> evolve(std::vector<Ratio>& distribution, const std::vector<Transition>& transitions, Seconds span,
                          std::size_t steps) {
  const auto size = std::ssize(distribution);
  const Seconds step = span / static_cast<double>(steps);
  std::vector<Eigen::Triplet<double>> entries;
  for (int state = 0; state < size; ++state) entries.emplace_back(state, state, 1);
  for (const auto& [from, to, rate] : transitions) {
    entries.emplace_back(static_cast<int>(from), static_cast<int>(from), step * rate);
    entries.emplace_back(static_cast<int>(to), static_cast<int>(from), -step * rate);
  }
  Eigen::SparseMatrix<double> backward(size, size);
  backward.setFromTriplets(entries.begin(), entries.end());
  const Eigen::SparseLU<Eigen::SparseMatrix<double>> solver(backward);
  Eigen::Map<Eigen::VectorXd> current(distribution.data(), size);
  Eigen::VectorXd mean = Eigen::VectorXd::Zero(size);
  for (std::size_t i = 0; i < steps; ++i) {
    current = solver.solve(current.eval()).eval();
    mean += current / static_cast<double>(steps);
  }
  return {mean.begin(), mean.end()};
}

}  // namespace weft
