#include "analytic/theory/bisection.hpp"

#include <numbers>

#include "tests/support.hpp"

namespace weft {

TEST_CASE("bisection: the bracket holds the root, and is as narrow as asked") {
  const auto [low, high] = bracket_of_root([](double x) { return 2 - x * x; }, 0, 2, 1e-9);
  CHECK(low < std::numbers::sqrt2);
  CHECK(high > std::numbers::sqrt2);
  CHECK(high - low <= 1e-9);
}

TEST_CASE("bisection: a residual that keeps its sign leads to an end, where it is not evaluated") {
  const double sign = GENERATE(1.0, -1.0);
  const auto residual = [&](double x) {
    REQUIRE((x > 0 && x < 1));
    return sign;
  };
  CHECK(bracket_of_root(residual, 0, 1, 0.125).first == (sign > 0 ? 0.875 : 0));
}

}  // namespace weft
