#include "analytic/fitting/least_squares.hpp"

#include <algorithm>

#include <unsupported/Eigen/LevenbergMarquardt>

namespace weft {
namespace {

Eigen::VectorXd as_vector(const Numbers& numbers) {
  return Eigen::Map<const Eigen::VectorXd>(numbers.data(), std::ssize(numbers));
}

struct Problem : Eigen::DenseFunctor<double> {
  /// The solver needs as many residuals as unknowns, so any that are missing are 0.
  Problem(const std::function<Numbers(const Numbers&)>& given, int unknowns, int count)
      : DenseFunctor(unknowns, std::max(unknowns, count)), residuals(&given) {}

  int operator()(const Eigen::VectorXd& at, Eigen::VectorXd& result) const {
    Numbers found = (*residuals)({at.begin(), at.end()});
    found.resize(static_cast<std::size_t>(values()));
    result = as_vector(found);
    return 0;
  }

  const std::function<Numbers(const Numbers&)>* residuals;
};

}  // namespace

Numbers least_squares(const std::function<Numbers(const Numbers&)>& residuals, const Numbers& start) {
  constexpr double noise = 1e-9;
  constexpr int most_steps = 40;
  const auto unknowns = static_cast<int>(start.size());
  Eigen::NumericalDiff<Problem> problem(Problem(residuals, unknowns, static_cast<int>(residuals(start).size())), noise);
  Eigen::LevenbergMarquardt<Eigen::NumericalDiff<Problem>> solver(problem);
  solver.setFtol(1e-5);
  solver.setXtol(1e-5);
  solver.setFactor(1);
  solver.setMaxfev(most_steps * (Eigen::Index{unknowns} + 2));
  Eigen::VectorXd at = as_vector(start);
  solver.minimize(at);
  return {at.begin(), at.end()};
}

double length_apart_from(const Numbers& vector, const std::vector<Numbers>& others) {
  const Eigen::VectorXd own = as_vector(vector);
  if (others.empty()) return own.norm();
  Eigen::MatrixXd columns(own.size(), std::ssize(others));
  for (Eigen::Index column = 0; column < columns.cols(); ++column)
    columns.col(column) = as_vector(others.begin()[column]).normalized();
  return (own - columns * columns.colPivHouseholderQr().solve(own)).norm();
}

}  // namespace weft
