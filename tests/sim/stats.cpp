#include "core/random.hpp"
#include "sim/stats/histogram.hpp"
#include "sim/stats/measurement.hpp"
#include "sim/stats/open_loop.hpp"
#include "tests/support.hpp"

namespace weft {

TEST_CASE("a slow start is found and dropped") {
  Measurement measurement(filled_in<RunSettings>({{"run.samples", 20000.0}}), {.columns = 1, .headlines = {{0}}});
  Random random(1);
  for (double i = 0; !measurement.done(); ++i)
    measurement.add(std::array{1 + random.uniform() + 10 * std::exp(-i / 5000)});
  CHECK(measurement.warm_up().value > 30000);
  CHECK(agree(measurement.estimate({0}).interval, 1.5));
}

TEST_CASE("percentiles match those of a known distribution") {
  Histogram histogram;
  Random random(1);
  for (int i = 0; i < 200'000; ++i) histogram.add(random.exponential(us));
  for (const double share : {0.5, 0.99}) {
    const Interval found = histogram.percentile(share, 0.99);
    CHECK(agree(found, -std::log(1 - share) * us));
    CHECK(found.half_width() < 0.03 * found.value);
  }
}

TEST_CASE("a message that goes missing is noticed") {
  OpenLoop loop(filled_in<RunSettings>({}), {.columns = 1, .headlines = {{0}}}, {.births = 1});
  loop.begin(1);
  CHECK_THROWS_WITH(loop.flow(0), has("1 messages were born"));
}

}  // namespace weft
