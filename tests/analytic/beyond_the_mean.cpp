#include "tests/support.hpp"

namespace weft {
namespace {

/// Erlang's distribution of the M/D/1 wait, in service times.
Ratio share_waiting_at_most(double wait, Ratio load) {
  double sum = 0;
  for (int k = 0; k <= static_cast<int>(wait); ++k)
    sum += std::exp(load * (wait - k)) * std::pow(load * (k - wait), k) / std::tgamma(k + 1);
  return (1 - load) * sum;
}

/// Two hosts and one link, on which a message takes 1 ms.
std::string on_one_link(const std::string& keys) {
  return fmt::format("system: network\nplatform: {}\nparameters: {{message_size: 1000 B, {}}}\n",
                     source("tests/fabrics/pair.xml").string(), keys);
}

}  // namespace

TEST_CASE("the predicted percentiles of one link are those of an M/D/1 queue") {
  const Ratio load = GENERATE(0.3, 0.6, 0.85);
  const PointResult point = predict(on_one_link(fmt::format("rate: {}", 1000 * load))).points[0];
  const auto share_below = [&](const char* metric) {
    return share_waiting_at_most(point.predicted("refined", metric).value() / 1e-3 - 1 + 1e-6, load);
  };
  CHECK_THAT(share_below("latency_p99"), WithinAbs(0.99, 0.002));
  CHECK_THAT(share_below("latency_p50"), WithinAbs(std::max(0.5, 1 - load), 0.02));
}

TEST_CASE("refined gives the percentiles under every packet and flit switching rule") {
  const std::string rule = GENERATE("store-and-forward", "wormhole", "router", "cut-through");
  CAPTURE(rule);
  const std::string fabric =
      "system: network\nparameters: {topology: {kind: fat-tree, ports: 4, levels: 3}, switching: " + rule + "}\n";
  const double limit = limit_of(predict(fabric).points[0], "refined");
  const PointResult point = run(fabric + fmt::format("sweep: {{rate: [{}]}}", limit / 2)).points[0];
  for (const char* metric : {"latency_p50", "latency_p99"})
    CHECK_THAT(error_of(point, "refined", metric), WithinAbs(0, 0.1));
}

TEST_CASE("refined follows bursts that overload one link") {
  const std::string bursts = GENERATE("burst: 4, duty: 50%", "burst: 30, duty: 10%");
  const PointResult point =
      run(on_one_link("rate: 500, traffic: {arrivals: bursty, " + bursts + "}") + "run: {precision: 2%}").points[0];
  CHECK_THAT(error_of(point, "refined", "latency"), WithinAbs(0, 0.05));
}

TEST_CASE("refined finds the saturation that small store-and-forward buffers bring") {
  const std::string fabric = "system: multicore-clusters\nparameters: {buffer_packets: 2}\n";
  const double limit = limit_of(predict(fabric).points[0], "refined");
  CHECK(limit < 0.9 * limit_of(predict("system: multicore-clusters").points[0], "refined"));
  const Results results = run(fabric + fmt::format("sweep: {{rate: [{}, {}]}}", 0.75 * limit, 1.1 * limit));
  CHECK_THAT(error_of(results.points[0], "refined", "latency"), WithinAbs(0, 0.05));
  CHECK(results.points[1].is_saturated());
}

TEST_CASE("a model with blocking says when it is too close to its limit") {
  const double limit = limit_of(predict("system: wormhole-clusters").points[0], "refined");
  const Results results =
      predict(fmt::format("system: wormhole-clusters\nsweep: {{rate: [{}, {}]}}", 0.7 * limit, 0.9 * limit));
  CHECK_FALSE(results.points[0].predictions.at("refined").notes.contains("latency"));
  CHECK_THAT(results.points[1].predictions.at("refined").notes.at("latency"), has("past 80% of its limit"));
}

}  // namespace weft
