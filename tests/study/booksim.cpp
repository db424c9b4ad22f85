#include <sstream>

#include "study/booksim/import.hpp"
#include "tests/support.hpp"

namespace weft {
namespace {
constexpr const char* small_mesh =
    "topology = mesh; k = 4; n = 2; routing_function = dor; num_vcs = 4; vc_buf_size = 4;"
    "packet_size = 4; injection_rate_uses_flits = 1;";
}  // namespace

TEST_CASE("BookSim's latencies are met") {
  // In cycles, by BookSim's injection rate.
  const auto [settings, latencies] = GENERATE(table<std::string, std::map<double, double>>({
      {"k=8 packet_size=8", {{0.02, 41.8}, {0.19, 49.8}, {0.29, 63.5}}},
      {"k=8 num_vcs=1 packet_size=16 credit_delay=1", {{0.02, 56.7}, {0.06, 67.6}, {0.09, 90.5}}},
      {"k=8 num_vcs=2 vc_buf_size=8 routing_delay=0 credit_delay=2 wait_for_tail_credit=1",
       {{0.02, 30.3}, {0.09, 32.2}, {0.14, 36.9}}},
      {"k=8 packet_size=8 traffic=transpose", {{0.02, 41.9}, {0.08, 45.5}, {0.12, 52.3}}},
      {"k=8 topology=torus routing_function=dim_order vc_buf_size=8", {{0.02, 34.1}, {0.3, 38.5}, {0.46, 46.1}}},
      {"topology=fattree n=3 routing_function=nca num_vcs=2 vc_buf_size=8 packet_size=8 "
       "vc_allocator=separable_input_first sw_allocator=separable_input_first",
       {{0.02, 31.3}, {0.28, 38.8}, {0.42, 47.7}}},
      {"topology=flatfly c=4 x=4 y=4 xr=2 yr=2 use_noc_latency=0 routing_function=ran_min vc_buf_size=8 packet_size=1",
       {{0.02, 14.5}, {0.31, 15.9}, {0.48, 19.7}}},
      {"topology=dragonflynew k=2 n=1 routing_function=min num_vcs=2 vc_buf_size=256 packet_size=10 routing_delay=0 "
       "credit_delay=2 internal_speedup=2.0 vc_allocator=separable_input_first sw_allocator=separable_input_first",
       {{0.02, 123.2}, {0.48, 139.3}, {0.74, 174.1}}},
      {"k=8 num_vcs=8 vc_buf_size=8 wait_for_tail_credit=1 credit_delay=2 routing_delay=0 input_speedup=2 "
       "traffic=transpose packet_size=20 injection_rate_uses_flits=0",
       {{0.005, 63.8}}},
      {"k=8 topology=torus routing_function=dim_order num_vcs=2 vc_buf_size=8 packet_size=1", {{0.15, 33.6}}},
      {"topology=fattree n=3 routing_function=nca vc_buf_size=16 packet_size=1 hold_switch_for_packet=1 credit_delay=2 "
       "routing_delay=0 vc_allocator=separable_input_first sw_allocator=separable_input_first",
       {{0.6, 27.6}}},
      {"topology=flatfly c=4 x=4 y=4 xr=2 yr=2 routing_function=ran_min num_vcs=8 packet_size=1 credit_delay=2 "
       "routing_delay=0",
       {{0.1, 15.7}}},
  }));
  const Workspace here;
  const Path mesh = here.write("mesh.cfg", small_mesh);
  for (const auto& [load, cycles] : latencies) {
    Words all;
    std::istringstream words(fmt::format("{} injection_rate={}", settings, load));
    for (std::string word; words >> word;) all.push_back(word);
    CAPTURE(all);
    const Results results = Workspace().run(scenario_from_booksim(mesh, all), {"--set", "run.precision=0.7%"});
    CHECK(agree(results.points[0].interval("latency"), cycles * ns, 0.01 * cycles * ns));
  }
}

TEST_CASE("BookSim's latencies with stages of several cycles are met, at light and at heavy load") {
  // By load, in cycles. docs/guide/booksim.md says how they were measured.
  const auto [settings, latencies] = GENERATE(table<Words, std::map<double, double>>({
      {{"routing_delay=3"}, {{0.17, 32.26}, {0.51, 42.38}}},
      {{"vc_alloc_delay=3"}, {{0.17, 31.99}, {0.51, 41.22}}},
      {{"sw_alloc_delay=2"}, {{0.09, 32.82}, {0.27, 51.44}}},
      {{"st_prepare_delay=1", "st_final_delay=2"}, {{0.17, 35.32}, {0.52, 45.18}}},
      {{"sw_alloc_delay=2", "hold_switch_for_packet=1"}, {{0.12, 28.21}, {0.37, 41.46}}},
      {{"routing_delay=0", "vc_alloc_delay=2", "st_final_delay=2", "input_speedup=2", "wait_for_tail_credit=1",
        "traffic=transpose"},
       {{0.06, 27.51}, {0.18, 29.49}}},
      {{"topology=torus", "k=16", "n=1", "routing_function=dim_order", "vc_buf_size=8", "routing_delay=3",
        "st_final_delay=2"},
       {{0.04, 51.69}, {0.11, 54.37}}},
      {{"topology=fattree", "routing_function=nca", "num_vcs=2", "vc_buf_size=8", "packet_size=2", "routing_delay=2",
        "vc_alloc_delay=2", "sw_alloc_delay=3", "st_final_delay=2", "credit_delay=1"},
       {{0.05, 33.34}, {0.16, 50.12}}},
  }));
  const Workspace here;
  const Path mesh = here.write("mesh.cfg", small_mesh);
  for (const auto& [load, cycles] : latencies) {
    Words all = settings;
    all.push_back(fmt::format("injection_rate={}", load));
    CAPTURE(all);
    const Results results = Workspace().run(scenario_from_booksim(mesh, all), {"--set", "run.precision=0.7%"});
    CHECK_THAT(results.points[0].interval("latency")->value / ns, WithinRel(cycles, 0.015));
  }
}

TEST_CASE("BookSim's latencies with several passes, on a concentrated mesh and on a crossbar are met") {
  // In cycles, measured in the same way.
  const auto [settings, cycles] = GENERATE(table<Words, double>({
      {{"injection_rate=0.62", "sw_allocator=islip(3)", "vc_allocator=islip(2)"}, 36.15},
      {{"injection_rate=0.62", "alloc_iters=3"}, 39.96},
      {{"injection_rate=0.32", "alloc_iters=2"}, 25.9},
      {{"injection_rate=0.15", "topology=cmesh", "c=4", "xr=2", "yr=2", "routing_function=dor_no_express"}, 33.39},
      {{"injection_rate=0.2", "topology=fly", "k=12", "n=1", "routing_function=dest_tag"}, 11.51},
      {{"injection_rate=0.3", "topology=fly", "k=12", "n=1", "routing_function=dest_tag", "num_vcs=2", "vc_buf_size=8",
        "packet_size=2"},
       9.33},
  }));
  CAPTURE(settings);
  const Workspace here;
  const Results results =
      here.run(scenario_from_booksim(here.write("mesh.cfg", small_mesh), settings), {"--set", "run.precision=0.7%"});
  CHECK_THAT(results.points[0].interval("latency")->value / ns, WithinRel(cycles, 0.02));
}

TEST_CASE("an imported configuration runs, however it was typed") {
  const Workspace here;
  here.write("net/links", "router 0 node 0 router 1 10\r\nRouter 1 Node 1 3\r\n");
  here.write("net/a.cfg",
             "// two routers\ntopology=anynet; Routing_Function =\n min ;network_file = links;\ntraffic = "
             "bitcomp;\nwatch_out=-;packet_size = 4");
  const Ending imported = here.weft({"import", "booksim", "net/a.cfg", "injection_rate=0.0001"});
  REQUIRE(imported.succeeded());
  const PointResult point = here.run(imported.output).points.at(0);
  CHECK(point.load == 0.0004);
  // Two routers of 4 cycles each, the hosts' links, a cycle to start, 3 more flits, and 10 cycles one way or 1 the
  // other.
  CHECK_THAT(point.estimate("latency")->interval->value, WithinRel((8 + 4 + 1 + 3 + 5.5) * ns, 0.01));
}

TEST_CASE("what weft cannot honour of a configuration is refused by name") {
  const Workspace here;
  const Path file = here.write("a.cfg", "topology = mesh;\nrouting_function = dor;\n");
  for (const std::string setting :
       {"speculative=1", "sw_allocator=wavefront", "vc_allocator=pim(3)", "routing_function=romm", "topology=qtree",
        "traffic=randperm", "packet_size={1,4}", "injection_process=on_off", "classes=2", "sim_type=batch",
        "link_failures=3", "buf_size=32", "priority=age", "num_vc=4"})
    CHECK_THAT(refusal_of([&] { return scenario_from_booksim(file, {setting}); }),
               has(setting.substr(0, setting.find('=')) + ": cannot honour"));
  here.write("a.cfg", "k = 4;\nn = 2\nnum_vcs = 2;");
  CHECK_THAT(here.weft({"import", "booksim", "a.cfg"}).errors, has("a.cfg:2: n: a `;` is missing"));
  here.write("a.cfg", "routing_function = dim_order; k = 1000;");
  CHECK_THAT(here.weft({"import", "booksim", "a.cfg"}).errors, has("a.cfg: topology.size: gives 1e+06 hosts"));
}

}  // namespace weft
