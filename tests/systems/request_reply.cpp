#include "tests/support.hpp"

namespace weft {
namespace {

std::string requests(const std::string& keys, const std::string& more = "") {
  return "system: network\nparameters: {workload: request-reply, " + keys + "}\n" + more;
}

const std::string pair_of_hosts = "topology: {kind: mesh, size: 2}, link: {bandwidth: 1 GB/s, latency: 10 ns}, ";

}  // namespace

TEST_CASE("one request on an idle fabric takes the round trip worked out by hand") {
  const auto [keys, nanoseconds] = GENERATE(table<std::string, double>({
      {"switching: store-and-forward", 3 * 110 + 3 * 1010},
      {"switching: cut-through", 2 * (3 * 10 + 2 * 100) + 100 + 1000},
      {"switching: flow", 2 * (3 * 10 + 2 * 100) + 100 + 1000},
      {"switching: wormhole, flit_size: 100", 2 * 3 * 110 + 9 * 100},
      // In cycles of 10 ns, with 10 and 100 flits.
      {"switching: router, flit_size: 10", 10 * (2 * (5 * 2 + 2) + 9 + 99)},
  }));
  CAPTURE(keys);
  const PointResult point = run(requests(pair_of_hosts + keys +
                                         ", request_size: 100, reply_size: 1000, service_time: 5 us, "
                                         "traffic: {pattern: incast, hotspot: 1}"))
                                .points.at(0);
  const Seconds expected = nanoseconds * ns + 5 * us;
  CHECK_THAT(point.interval("round_trip")->value, WithinRel(expected, 1e-6));
  CHECK_THAT(point.interval("throughput")->value, WithinRel(1 / expected, 1e-6));
  CHECK(point.estimate("round_trip")->status == Status::converged);
  CHECK_THAT(*point.predicted("refined", "round_trip"), WithinRel(expected, 1e-6));
}

TEST_CASE("Little's law holds for requests at any load") {
  const std::string keys = GENERATE("switching: router, flit_size: 2 KiB, routing: adaptive, buffer_flits: 2",
                                    "switching: cut-through, traffic.pattern: transpose",
                                    "switching: flow, traffic.pattern: hotspot, service_time: 1 us, service_slots: 1");
  const Results results = run(requests("topology: {kind: torus, size: 4x4}, think_time: 1 us, " + keys,
                                       "sweep: {outstanding: [1, 4, 32]}\nrun: {samples: 2e5}"));
  for (const PointResult& point : results.points)
    CHECK_THAT(point.interval("throughput")->value * (point.interval("round_trip")->value + us),
               WithinRel(point.load, 0.02));
}

TEST_CASE("one server with one slot limits the throughput") {
  const PointResult point = run(requests("topology: {kind: fat-tree, ports: 6, levels: 1}, traffic.pattern: incast, "
                                         "service_time: 10 us, service_slots: 1, outstanding: 2"))
                                .points.at(0);
  CHECK_THAT(point.interval("throughput")->value, WithinRel(1 / (5 * 10 * us), 1e-3));
  CHECK_THAT(point.interval("round_trip")->value, WithinRel(10 * 10 * us, 1e-3));
  for (const char* model : {"published", "refined"}) CHECK(std::abs(error_of(point, model, "round_trip")) < 0.03);
}

TEST_CASE("refined is within 5% on the round trip, where mean value analysis is not") {
  const std::string keys = GENERATE("switching: store-and-forward", "switching: cut-through", "switching: flow",
                                    "switching: router, flit_size: 2 KiB, virtual_channels: 2");
  const Results results =
      run(requests("topology: {kind: fat-tree, ports: 8, levels: 2}, " + keys, "sweep: {outstanding: [1, 2, 4]}"));
  for (const PointResult& point : results.points) CHECK(std::abs(error_of(point, "refined", "round_trip")) < 0.05);
  CHECK(error_of(results.points.back(), "published", "round_trip") > 0.1);
}

TEST_CASE("requests with no limit saturate at the rate that fills a link or a server") {
  const auto statuses = [](const std::string& keys, const std::string& rates) {
    const Results results =
        run(requests(pair_of_hosts + "outstanding: unlimited, request_size: 100, reply_size: 900" + keys,
                     "sweep: {rate: " + rates + "}\nrun: {precision: 5%}"));
    CHECK(results.points[0].estimate("round_trip")->status == Status::converged);
    CHECK(results.points[1].estimate("round_trip")->status == Status::saturated);
    CHECK(results.points[1].predicted("refined", "round_trip") == infinity);
  };
  statuses("", "[0.7e6, 1.05e6]");
  statuses(", service_time: 10 us, service_slots: 2", "[1.4e5, 2.1e5]");
}

TEST_CASE("a server that is busier than any link is named as the bottleneck") {
  const std::string load = GENERATE("outstanding: 8", "outstanding: unlimited, rate: 80 k/s");
  const PointResult point =
      run(requests(pair_of_hosts + "service_time: 10 us, service_slots: 1, " + load, "run: {samples: 5000}"))
          .points.at(0);
  CHECK_THAT(point.table(simulation, tables::bottleneck).at(0).item, has("the service at"));
}

TEST_CASE("a round trip that one open request already misses is never met") {
  const Results results = Workspace().saturate(requests(pair_of_hosts + "service_time: 10 us, outstanding: 4"),
                                               {"--until", "round_trip=1us"});
  CHECK_THAT(results.points.at(0).estimate("limit")->note, has("never met for outstanding from 1 to 4"));
}

TEST_CASE("keys of open traffic are refused beside requests") {
  CHECK_THAT(Workspace().command("check", requests(pair_of_hosts + "load: 0.5")).errors,
             has("`outstanding` sets the load"));
  CHECK_THAT(Workspace().command("check", "system: network\njobs: {a: {workload: request-reply}}").errors,
             has("jobs.a.workload"));
}

TEST_CASE("BookSim's reads and writes import as requests and replies") {
  const Workspace here;
  here.write("a.cfg",
             "topology = torus; k = 4; n = 2; routing_function = dim_order; use_read_write = 1; read_reply_size = 4;");
  const auto imported = [&](Words settings) {
    settings.insert(settings.begin(), {"import", "booksim", "a.cfg"});
    return here.weft(settings);
  };
  const std::string batch = imported({"sim_type=batch", "max_outstanding_requests=4"}).output;
  CHECK_THAT(batch, has("virtual_channels: 8") && has("virtual_networks: 2") && has("outstanding: 4"));
  // BookSim 2 completes 0.0913 requests per host and cycle, while all its hosts send.
  CHECK_THAT(here.run(batch).points.at(0).interval("throughput")->value, WithinRel(0.0913e9, 0.03));
  CHECK_THAT(imported({"injection_rate=0.02"}).output, has("outstanding: unlimited") && has("rate: 20000000 /s"));
  CHECK_THAT(imported({"num_vcs=4"}).errors, has("read_request_end_vc"));
  CHECK_THAT(imported({"read_reply_begin_vc=12", "write_reply_begin_vc=12"}).errors, has("equally many"));
}

}  // namespace weft
