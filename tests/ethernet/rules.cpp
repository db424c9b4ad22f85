#include "core/random.hpp"
#include "tests/ethernet/fabrics.hpp"
#include "tests/report/browser.hpp"

namespace weft {
namespace {

std::string incast_of(int senders, Bytes size) {
  std::string rows;
  for (int sender = 1; sender <= senders; ++sender) rows += fmt::format("0,{},0,{}\n", sender, size);
  return rows;
}

/// What has arrived of the first message, by its rate over time.
Bytes first_message_by_series(const PointResult& point) {
  std::vector<Detail> rows = point.table(simulation, tables::series);
  std::erase_if(
      rows, [](const Detail& row) { return row.unit != Unit::bytes_per_second || row.quantity.ends_with("message"); });
  Bytes sum = 0;
  for (const Detail& row : rows) sum += row.value * (*parse_number(rows.at(1).item) - *parse_number(rows[0].item));
  return sum;
}

}  // namespace

TEST_CASE("a lone flow over Ethernet takes what its packets and its last acknowledgement do") {
  const auto [transport, header, ack] = GENERATE(
      table<std::string, Bytes, Bytes>({{"none", 48, 60}, {"dctcp", 48, 60}, {"dcqcn", 48, 60}, {"nscc", 64, 64}}));
  CAPTURE(transport);
  const Workspace here;
  here.write("flows.csv", "0.001,1,0,30000\n");
  const PointResult point =
      here.run(on_ethernet(star + from_list + "routing: ecmp, transport: " + transport)).points.at(0);
  const Listed flow = listed_messages(here).at(0);
  CHECK_THAT(flow.arrived, WithinRel(2 * us + 31 * (1000 + header) / 12.5e9, 1e-5));
  CHECK_THAT(flow.acknowledged - flow.arrived, WithinRel(2 * us + 2 * ack / 12.5e9, 1e-5));
  CHECK(flow.slowdown == 1);
  CHECK(point.estimate("completion_time")->status == Status::exact);
  CHECK_THAT(point.predicted("refined", "completion_time").value(), WithinRel(1e-3 + flow.arrived, 1e-5));
}

TEST_CASE("an incast keeps its link full, with the queue that its transport allows") {
  // Without control, all but one sender's bytes pile up. A window is 52 packets, and NSCC's queue 49 of them.
  const auto [transport, header, queue] = GENERATE(table<std::string, Bytes, Bytes>(
      {{"none", 48, 7 * 1048e3}, {"dctcp", 48, 7 * 52 * 1048}, {"hpcc", 90, 7 * 52 * 1090}, {"nscc", 64, 49 * 1064}}));
  CAPTURE(transport);
  const Workspace here;
  here.write("flows.csv", incast_of(8, 1e6));
  const PointResult point = here.run(on_ethernet(star + from_list + "transport: " + transport)).points.at(0);
  CHECK_THAT(completion(point), WithinRel(8 * (1000 + header) * 80 * ns / (transport == "hpcc" ? 0.95 : 1), 0.03));
  CHECK_THAT(value_of(point, "max_queue"), WithinRel(queue, 0.03));
  CHECK(value_of(point, "drops") == 0);
  CHECK((value_of(point, "trims") > 0) == (transport == "nscc"));
  CHECK_THAT(error_of(point, "refined", "completion_time"), WithinAbs(0, 0.03));
}

TEST_CASE("only under PFC alone does an incast hold up a victim, and the report shows it") {
  const Workspace here;
  REQUIRE(
      here.weft({"run", source("scenarios/network/incast-and-victim.yaml"), "-o", "out", "--set", "run.precision=5%"})
          .succeeded());
  CHECK_THAT(here.read("out/report.html"),
             has("Slowdown by size") && has("the longest queue") && has("host-2 to host-18"));
  for (const int width : {1280, 390}) CHECK(layout_faults(here, width) == "legible");
  for (const PointResult& point : here.run(replaced(read_file(source("scenarios/network/incast-and-victim.yaml")),
                                                    "file: ", "file: " + source("scenarios/network/").string()),
                                           {"--set", "run.precision=5%"})
                                      .points) {
    const bool is_alone = point.coordinates[0] == Value("none");
    CAPTURE(format_exact(point.coordinates[0]));
    CHECK((detail(point, simulation, tables::slowdown, "up to 1 MB") > 10) == is_alone);
    CHECK((value_of(point, "pauses") > 100) == is_alone);
  }
}

TEST_CASE("every byte arrives once, through loss, trimming and tiny buffers, as in the plain twin") {
  const auto seed = GENERATE(range<std::uint64_t>(0, 40));
  Random random(seed);
  const auto one_of = [&](const Words& words) { return words[random.below(words.size())]; };
  const std::string& transport = transports[seed % transports.size()];
  const std::string trouble =
      one_of({"link.loss: 0", "link.loss: 2%", "ethernet: {headroom: 0, reserve: 1100 B, buffer_size: 20 kB}",
              "ethernet: {reserve: 0, pause_share: 1e-4}"});
  const std::string routing = one_of({"minimal", "ecmp", "spray", "adaptive"});
  const std::string keys = fmt::format(
      "topology: {{kind: fat-tree, {}}}, link: {{bandwidth: 100 Gb/s, latency: {}}}, {}transport: {}, routing: {}, "
      "{}{}",
      one_of({"ports: 4, levels: 3", "ports: 8, taper: 3", "ports: 16, levels: 1"}), one_of({"0", "200 ns", "2 us"}),
      from_list, transport, routing, trouble,
      trouble.starts_with("link") && random.chance(0.5) ? ", ethernet.recovery: selective" : "");
  CAPTURE(keys);
  std::vector<int> sizes{300'000};
  while (sizes.size() < 30) sizes.push_back(random.chance(0.3) ? random.below(3) : random.below(200'000));
  std::string rows;
  for (int row = 0; const int size : sizes)
    rows += fmt::format("{}e-7,{},{},{}\n", row++, 3 + random.below(13), random.below(3), size);
  const Workspace here;
  here.write("flows.csv", rows);
  const PointResult point = here.run(on_ethernet(keys, "run: {samples: 2}")).points.at(0);
  const auto messages = listed_messages(here);
  REQUIRE(messages.size() == sizes.size());
  for (const auto& [number, message] : messages) {
    CHECK(message.size == sizes[static_cast<std::size_t>(number)]);
    CHECK(message.arrived > message.size / 12.5e9);
    CHECK(message.acknowledged > message.arrived);
  }
  CHECK_THAT(first_message_by_series(point), WithinRel(300'000, 1e-5));
  const bool can_drop =
      trouble.ends_with("2%") || (trouble.find("headroom") != std::string::npos && transport != "nscc");
  CHECK((value_of(point, "drops") > 0) == can_drop);
  if (!can_drop && (transport == "nscc" || routing == "minimal" || routing == "ecmp"))
    CHECK(value_of(point, "resent_packets") == value_of(point, "trims"));

  const std::string fast = here.read("out/messages.csv");
  here.run(on_ethernet(keys + ", detail: plain", "run: {samples: 2}"));
  CHECK(here.read("out/messages.csv") == fast);
}

TEST_CASE("a cycle of pauses is named, and a connection that gets nowhere gives up") {
  const Workspace here;
  std::string rows;
  for (int host = 0; host < 5; ++host) rows += fmt::format("0,{},{},2e7\n", host, (host + 2) % 5);
  here.write("flows.csv", rows);
  const std::string ring = "topology: {kind: torus, size: 5}, transport: none, ethernet.buffer_size: 200 kB, ";
  const auto [keys, metric, reason] = GENERATE_COPY(table<std::string, std::string, std::string>({
      {ring + "workload: messages, file: flows.csv", "completion_time",
       "paused links wait for each other on switch 0 x+ → switch 1 x+"},
      {ring + "workload: messages, file: flows.csv, load: 0.001", "completion_time",
       "paused links wait for each other"},
      {ring + "traffic.pattern: tornado, message_size: 1 MB, load: 0.9", "latency", "paused links wait for each other"},
      {star + "workload: collective, collective: {ranks: 2, size: 4 kB}, ethernet: {headroom: 0, reserve: 0, "
              "buffer_size: 10 B}",
       "completion_time", "has timed out 1000 times in a row"},
  }));
  CAPTURE(keys);
  const Estimate found = *here.run(on_ethernet(keys)).points.at(0).estimate(metric);
  CHECK(found.status == Status::deadlocked);
  CHECK_THAT(found.note, has(reason));
}

TEST_CASE("a lost tail is sent again after the time-out") {
  const Workspace here;
  here.write("flows.csv", "0,1,0,1000\n");
  const char* const recovery = GENERATE("go-back-n", "selective");
  const PointResult point =
      here.run(on_ethernet(star + from_list + "link.loss: 0.2, ethernet: {timeout: 100 us, recovery: " + recovery + '}',
                           "run: {precision: 4%}"))
          .points.at(0);
  // Each try crosses two links.
  CHECK_THAT(completion(point), WithinRel(2.2 * us + 100 * us * (1 / 0.64 - 1), 0.1));
}

TEST_CASE("under ecmp a ring's connections keep their paths, and spraying with any order ends their collisions") {
  const Results results =
      run(on_ethernet("topology: {kind: fat-tree, ports: 4}, packet_size: 4 KiB, workload: collective, placement: "
                      "random, transport: dctcp, "
                      "collective: {algorithm: ring, size: 4 MB}, ethernet.recovery: selective",
                      "sweep: {routing: [ecmp, spray]}\nrun: {precision: 5%}"));
  const Seconds bound = 14 * 0.5e6 / 12.5e9;
  CHECK(completion(results.points[0]) > 1.5 * bound);
  CHECK(completion(results.points[1]) > bound);
  CHECK(completion(results.points[1]) < 1.35 * bound);
  CHECK_THAT(error_of(results.points[0], "refined", "completion_time"), WithinAbs(0, 0.15));
}

TEST_CASE("on servers Ethernet runs between the NICs, and a slow GPU link still counts") {
  const auto [keys, expected] =
      GENERATE(table<std::string, BytesPerSecond>({{"server.gpus: 4", 50e9 / 1.048},
                                                   {"server.gpus: 4, topology.planes: 2", 50e9 / 1.048},
                                                   {"server: {gpus: 1, bandwidth: 5 GB/s}", 5e9}}));
  CAPTURE(keys);
  const PointResult point =
      run(on_ethernet(
              "topology.kind: rails, servers: 3, workload: collective, collective: {algorithm: ring, size: 100 MB}, " +
              keys))
          .points.at(0);
  // Acknowledgements take another 6% of each NIC's link.
  CHECK_THAT(value_of(point, "bus_bandwidth"), WithinRel(0.96 * expected, 0.045));
}

TEST_CASE("endless traffic over Ethernet is stable within its links' capacity, and saturated past it") {
  const std::string transport = GENERATE_COPY(from_range(transports));
  CAPTURE(transport);
  const Results results =
      run(on_ethernet("topology: {kind: fat-tree, ports: 4, levels: 1}, message_size: 4 kB, transport: " + transport,
                      "sweep: {load: [1e-7, 0.5, 0.97]}\nrun: {precision: 5%}"));
  CHECK_THAT(error_of(results.points[0], "refined", "latency"), WithinAbs(0, 0.01));
  CHECK(results.points[1].estimate("latency")->status == Status::converged);
  CHECK(value_of(results.points[1], "drops") == 0);
  CHECK(results.points[2].estimate("latency")->status == Status::saturated);
}

TEST_CASE("what Ethernet cannot run is refused, and keys without an effect are named") {
  const Workspace here;
  here.write("net.txt", "3 1 2\n2\n0 2 100Gbps 1us 0.01\n1 2 100Gbps 1us 0\n");
  const auto [parameters, reason] = GENERATE(table<std::string, std::string>({
      {"topology: {kind: graph, file: net.txt}", "loses packets, which needs `ethernet`"},
      {"topology.kind: mesh, switching: ethernet, ethernet.buffer_size: 10 kB",
       "must hold a switch's reserves and headrooms"},
      {"topology.kind: mesh, switching: ethernet, dcqcn.k_min: 2 MB", "must not be above dcqcn.k_max"},
      {"topology.kind: mesh, switching: ethernet, hpcc.target: 0.9", "no effect unless transport is hpcc"},
      {"topology.kind: mesh, dcqcn.p_max: 0.1", "no effect unless transport is dcqcn"},
      {"topology.kind: mesh, transport: dctcp", "no effect unless switching is ethernet"},
      {"topology.kind: fat-tree, switching: ethernet, routing: spray", "ethernet.recovery: selective"},
  }));
  const Ending ending = here.command("check", "system: network\nparameters: {" + parameters + '}');
  CHECK_THAT(ending.output + ending.errors, has(reason));
}

TEST_CASE("under flow, the models of shared links follow endless traffic") {
  const Workspace here;
  here.write("sizes.txt", "1000 0\n10000 0.5\n100000 0.9\n1000000 1\n");
  const char* const fabric = GENERATE("topology: {kind: fat-tree, ports: 4, levels: 3}",
                                      "topology: {kind: fat-tree, ports: 8}, routing: spray",
                                      "topology: {kind: torus, size: 4x4}, routing: ecmp");
  CAPTURE(fabric);
  const PointResult point =
      here.run(fmt::format("system: network\nparameters: {{{}, switching: flow, message_sizes: sizes.txt, load: 0.5}}\n"
                           "run: {{samples: 60000}}",
                           fabric))
          .points.at(0);
  for (const char* metric : {"latency", "slowdown"}) CHECK_THAT(error_of(point, "refined", metric), WithinAbs(0, 0.15));
  CHECK(error_of(point, "published", "latency") > 0);
}

TEST_CASE("on one shared link, refined is processor sharing") {
  const PointResult point = predict(on_one_switch(2, "switching: flow, message_size: 1 MB, load: 0.75")).points.at(0);
  CHECK_THAT(point.predicted("refined", "latency").value(), WithinRel(4e-3, 0.01));
}

TEST_CASE("a small window of nscc does not wait for delayed acknowledgements") {
  const Workspace here;
  here.write("flows.csv", "0,0,1,1000000\n");
  const PointResult point =
      here.run(on_ethernet(star + from_list +
                           "transport: nscc, packet_size: 4096, link: {bandwidth: 10 Gb/s, latency: 1 us}"))
          .points.at(0);
  CHECK_THAT(completion(point), WithinRel(1e6 * 4160 / 4096 / 1.25e9, 0.02));
}

TEST_CASE("selective recovery finds a gap without a time-out, and a drop pauses its input") {
  const Workspace here;
  here.write("flows.csv", "0,0,1,4000000\n");
  const std::string keys = star + from_list + "transport: none, ethernet.recovery: selective, ";
  CHECK(completion(here.run(on_ethernet(keys + "link.loss: 0.1%", "run: {samples: 2}")).points.at(0)) <
        1.05 * 4.192e6 / 12.5e9);
  here.write("flows.csv", "0,1,0,400000\n0,2,0,400000\n");
  CHECK(value_of(here.run(on_ethernet(keys + "ethernet: {buffer_size: 150 kB, headroom: 0}")).points.at(0), "pauses") >
        5);
}

}  // namespace weft
