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

TEST_CASE("a message that outlasts very many others is counted in its place") {
  // The first message of every 400,000 takes as long as 300,000 gaps, and the others one.
  constexpr std::uint64_t period = 400'000;
  OpenLoop loop({.seed = 1, .precision = 0.01, .confidence = 0.95, .max_samples = 2000, .samples = 4 * period},
                {.columns = 1}, {.births = 1, .load = Interval::around(0.1, 0)});
  while (!loop.done()) {
    const MessageId id = loop.begin(1);
    const auto end = [&](MessageId which, double latency) {
      loop.sample(which)[0] = latency;
      loop.end(which, 0);
    };
    if (id % period != 2000) end(id, 1);
    if (id % period == 302'000) end(id - 300'000, 300'000);
  }
  CHECK_THAT(loop.estimate({0}).interval.value().value, WithinRel(1 + 299'999.0 / period, 1e-9));
}

}  // namespace weft
