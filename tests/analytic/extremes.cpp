#include "analytic/representable.hpp"
#include "analytic/theory/queueing.hpp"
#include "tests/support.hpp"

namespace weft {
namespace {

constexpr const char* hot_spot =
    "system: wormhole-clusters\nparameters: {clusters: 16, ports: 4, levels: 1, message_flits: 2, "
    "outer: {bandwidth: 50 MB/s}, traffic: {pattern: hotspot, share: 0.2}}";

}  // namespace

TEST_CASE("a queue's wait is right at any scale of time") {
  const Seconds service = GENERATE(1e-300, 1e300);
  CHECK_THAT(md1_wait(0.5 / service, service), WithinRel(service / 2, 1e-12));
  CHECK_THAT(mg1_wait(0.5 / service, {service, service}), WithinRel(service, 1e-12));
}

TEST_CASE("the message models are right at any scale of time") {
  const std::string system = GENERATE("wormhole-clusters", "multicore-clusters");
  const auto slowed = [&](double factor) {
    const std::string speeds = fmt::format("{{bandwidth: {}, network_latency: 0, switch_latency: 0}}", 5e7 / factor);
    return predict(fmt::format("system: {}\nparameters: {{clusters: 4, rate: {}, inner: {}, outer: {}}}", system,
                               50 / factor, speeds, speeds))
        .points[0];
  };
  const PointResult plain = slowed(1);
  for (const double factor : {1e-290, 1e290}) {
    const PointResult scaled = slowed(factor);
    for (const char* model : {"published", "refined"})
      for (const char* metric : {"latency", "source_wait"})
        CHECK_THAT(scaled.predicted(model, metric).value() / factor, WithinRel(*plain.predicted(model, metric), 1e-6));
  }
}

TEST_CASE("the optical models give numbers at extreme rates and bandwidths") {
  const std::string system =
      "system: optical-switch\nparameters: {slaves: 4, units: 4, remote_share: 0.3, max_loops: 2, ";
  const PointResult fast = predict(system + "bandwidth: 1e300}").points[0];
  const PointResult nearly = predict(system + "bandwidth: 1e30}").points[0];
  CHECK(fast.predicted("published", "scheduler_wait") == 0);
  CHECK_THAT(fast.predicted("published", "delay_line_wait").value(),
             WithinRel(*nearly.predicted("published", "delay_line_wait"), 1e-9));
  CHECK(predict(system + "rate: 1e300}").points[0].predicted("refined", "loops") == infinity);
}

TEST_CASE("a prediction that is no number gives way to a note") {
  const Curve curve = [](double load) { return Prediction{.metrics = {{"a", std::sqrt(load)}, {"b", infinity}}}; };
  const Prediction open = only_representable(curve, true)(-1);
  CHECK_FALSE(open.metrics.contains("a"));
  CHECK_THAT(open.notes.at("a"), has("too large or too small"));
  CHECK(open.metrics.at("b") == infinity);
  CHECK_THAT(only_representable(curve, false)(-1).refusal, has("too large or too small"));
}

TEST_CASE("wormhole rounds that swing about their fixed point are damped, and the limit is found") {
  const PointResult point = Workspace().predict(hot_spot, {"--set", "rate=6350"}).points[0];
  CHECK(std::isfinite(point.predicted("refined", "latency").value()));
  CHECK_THAT(limit_of(point, "refined"), WithinRel(6385, 0.002));
}

TEST_CASE("wormhole rounds that do not settle give a note and no prediction") {
  // Within 0.02% of the limit.
  const Prediction unsettled =
      Workspace().predict(hot_spot, {"--set", "rate=6383.86"}).points[0].predictions.at("refined");
  CHECK(unsettled.metrics.empty());
  CHECK_THAT(unsettled.notes.at("latency"), has("does not settle"));
}

}  // namespace weft
