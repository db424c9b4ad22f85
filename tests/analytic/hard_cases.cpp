#include "tests/support.hpp"

namespace weft {
namespace {

/// Runs the scenario at this share of the predicted limit.
Ratio error_at(Ratio share, const std::string& scenario, const Workspace& folder = {}) {
  const double limit = limit_of(folder.predict(scenario).points[0], "refined");
  const std::string point = fmt::format("sweep: {{rate: [{}]}}\nrun: {{max_samples: 300000}}", share * limit);
  return error_of(folder.run(scenario + point).points[0], "refined", "latency");
}

std::string network_with(const std::string& keys) {
  return "system: network\nparameters: {link: {bandwidth: 25 GB/s, latency: 0 ns}, " + keys + "}\n";
}

double predicted_limit(const std::string& keys) { return limit_of(predict(network_with(keys)).points[0], "refined"); }

}  // namespace

TEST_CASE("refined follows worms whose first hop is much slower than those behind the store") {
  const std::string outer =
      GENERATE("network_latency: 14 ns, switch_latency: 5 ns", "network_latency: 40 ns, switch_latency: 5 ns");
  const std::string scenario =
      "system: wormhole-clusters\nparameters: {clusters: 8, ports: 4, levels: 2, message_flits: 4, flit_size: 1 B, "
      "inner: {bandwidth: 1 GB/s, network_latency: 4 ns, switch_latency: 4 ns}, outer: {bandwidth: 1 GB/s, " +
      outer + "}}\n";
  CAPTURE(outer);
  CHECK_THAT(error_at(0.5, scenario), WithinAbs(0, 0.05));
  CHECK_THAT(error_at(0.75, scenario), WithinAbs(0, outer.starts_with("network_latency: 14") ? 0.05 : 0.15));
}

TEST_CASE("a ring's sender is free while its message is stored further on") {
  const PointResult point = run("system: network\nparameters: {topology: {kind: mesh, size: 4x4}, switching: "
                                "store-and-forward, workload: collective, collective.size: 16 kB}")
                                .points[0];
  CHECK_THAT(point.predicted("refined", "completion_time").value(), WithinRel(2.36 * us, 1e-3));
  CHECK_THAT(error_of(point, "refined", "completion_time"), WithinAbs(0, 1e-3));
}

TEST_CASE("the limit of a large tree with failed links stays under its narrowest cut") {
  const std::string routing = GENERATE("spray", "adaptive");
  const PointResult point =
      predict(
          "system: network\nparameters: {topology: {kind: fat-tree, ports: 40, levels: 3}, switching: cut-through, "
          "failures.links: 1%, load: 0.3, routing: " +
          routing + "}")
          .points[0];
  // Some leaves have 18 of their 20 links up, and 19 of a host's 15,999 destinations are on its own leaf.
  CHECK(limit_of(point, "refined") <= 18.0 / 20 / (1 - 19.0 / 15999) * (1 + 1e-6));
  CHECK(limit_of(point, "refined") > 0.8);
}

TEST_CASE("a sender's worms on different paths do not block each other") {
  CHECK_THAT(error_at(0.75, network_with(
                                "topology: {kind: fat-tree, ports: 12, levels: 2}, switching: wormhole, routing: ecmp, "
                                "message_size: 8 KiB, buffer_flits: 1, traffic.pattern: random-permutation")),
             WithinAbs(0, 0.07));
}

TEST_CASE("refined follows two sizes of message under the rules that carry a message as one") {
  const std::string rule = GENERATE("store-and-forward", "wormhole", "router");
  CAPTURE(rule);
  const Workspace folder;
  folder.write("sizes.txt", "256 0.5\n1024 1\n");
  CHECK_THAT(
      error_at(
          0.5,
          network_with("topology: {kind: mesh, size: 4x4}, message_sizes: sizes.txt, between_sizes: none, switching: " +
                       rule),
          folder),
      WithinAbs(0, 0.05));
}

TEST_CASE("bursts count as much where sizes hardly vary as where they do not") {
  const std::string rule = GENERATE("store-and-forward", "router", "cut-through");
  CAPTURE(rule);
  const Workspace folder;
  folder.write("sizes.txt", "1020 0\n1024 1\n");
  const auto latency_with = [&](const std::string& sizes) {
    return folder
        .predict(network_with(
            "topology: {kind: fat-tree, ports: 4}, load: 0.25, traffic.arrivals: bursty, switching: " + rule + sizes))
        .points[0]
        .predicted("refined", "latency")
        .value();
  };
  CHECK_THAT(latency_with(", message_sizes: sizes.txt"), WithinRel(latency_with(", message_size: 1024"), 0.03));
}

TEST_CASE("small stored messages wait behind a large one at every hop") {
  const Workspace folder;
  folder.write("sizes.txt", "100 0\n4000 0.8\n100000 1\n");
  CHECK_THAT(
      error_at(0.2, network_with("topology: {kind: fat-tree, ports: 4, levels: 3}, message_sizes: sizes.txt"), folder),
      WithinAbs(0, 0.1));
}

TEST_CASE("refined follows stored messages round a long ring") {
  CHECK_THAT(error_at(0.75, network_with("topology: {kind: torus, size: 32}")), WithinAbs(0, 0.05));
}

TEST_CASE("a message whose packets take detours of their own arrives with the slowest of them") {
  CHECK_THAT(
      error_at(
          0.05,
          network_with(
              "topology: {kind: mesh, size: 5x5}, switching: cut-through, routing: valiant, message_size: 16 KiB")),
      WithinAbs(0, 0.03));
}

TEST_CASE("a router's limit is that of one pass of matching among backlogged inputs") {
  // Each of 8 inputs asks for 7(1 − (6/7)⁸) = 4.96 outputs, and is granted each with the inverse of that chance.
  const double matched = 1 - std::pow(1 - 1 / 4.96, 4.96);
  const int flits = GENERATE(1, 4);
  CHECK_THAT(predicted_limit(fmt::format(
                 "topology: {{kind: fat-tree, ports: 8, levels: 1}}, switching: router, virtual_channels: 8, "
                 "buffer_flits: 16, load: 0.1, message_size: {}",
                 256 * flits)),
             WithinRel(matched, 0.01));
}

TEST_CASE("a router's predicted limit falls steadily as packets outgrow its buffers") {
  double last = 1;
  for (const int flits : {8, 9, 12, 16}) {
    const double limit =
        predicted_limit(fmt::format("topology: {{kind: fat-tree, ports: 6, levels: 3}}, switching: router, "
                                    "virtual_channels: 8, buffer_flits: 8, load: 0.1, message_size: {}",
                                    256 * flits));
    CHECK(limit < std::exchange(last, limit));
  }
}

TEST_CASE("worms that fall into step fill their links, and the prediction's note says so") {
  const std::string scenario =
      "system: network\nparameters: {topology: {kind: mesh, size: 4x4}, switching: wormhole, link.latency: 0, "
      "traffic.pattern: bit-complement, load: 0.45}\nrun: {precision: 5%}";
  // Two flows share each middle link, so 0.5 is the most.
  const PointResult point = run(scenario).points[0];
  CHECK(point.interval("latency"));
  CHECK_THAT(point.predictions.at("refined").notes.at("latency"), has("fall into step"));
}

TEST_CASE("a backlogged source's long messages have nearly the limit of single packets") {
  const auto limit_for = [](const char* size) {
    return predicted_limit(
        fmt::format("topology: {{kind: hyperx, size: 4x4}}, switching: cut-through, buffer_size: 32 KiB, load: 0.1, "
                    "message_size: {}",
                    size));
  };
  CHECK_THAT(limit_for("64 KiB"), WithinRel(limit_for("4 KiB"), 0.03));
}

}  // namespace weft
