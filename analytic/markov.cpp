#include "analytic/markov.hpp"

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

}  // namespace weft
