#include "validate/comparison.hpp"

#include "analytic/theory/queueing.hpp"
#include "tests/support.hpp"

namespace weft {

TEST_CASE("a verdict takes the whole interval into account") {
  const Estimate simulated{Status::converged, 1, Interval::around(100, 2)};
  const auto verdict = [&](double predicted) { return compare(&simulated, predicted, 0.05).verdict; };
  CHECK(verdict(102) == Verdict::holds);
  CHECK(verdict(104) == Verdict::unclear);
  CHECK(verdict(94) == Verdict::unclear);
  CHECK(verdict(108) == Verdict::fails);
  CHECK(verdict(93) == Verdict::fails);
  CHECK(verdict(infinity) == Verdict::fails);
  CHECK_THAT(compare(&simulated, 110, 0.05).error->value, WithinRel(0.1, 1e-12));
}

TEST_CASE("saturation, zeros and missing values have their own verdicts") {
  const Estimate saturated{Status::saturated};
  const Estimate zero{Status::converged, 1, Interval{}};
  const Estimate failed{Status::failed};
  CHECK(compare(&saturated, infinity, 0.05).verdict == Verdict::holds);
  CHECK(compare(&saturated, 1, 0.05).verdict == Verdict::fails);
  CHECK(compare(&zero, 0, 0.05).verdict == Verdict::holds);
  CHECK(compare(&zero, 1, 0.05).verdict == Verdict::fails);
  CHECK_FALSE(compare(&failed, 1, 0.05).verdict);
  CHECK(compare(&zero, {}, 0.05).note == "no prediction");
}

TEST_CASE("the wrong queue's formula fails") {
  const Estimate wait = *run("system: queue").points[0].estimate("wait");
  CHECK(compare(&wait, mg1_wait(500, {1e-3, 0}), 0.05).verdict == Verdict::holds);
  CHECK(compare(&wait, mg1_wait(500, {1e-3, 1e-3}), 0.05).verdict == Verdict::fails);
}

}  // namespace weft
