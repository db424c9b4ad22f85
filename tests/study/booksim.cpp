#include "core/csv.hpp"
#include "study/booksim/import.hpp"
#include "tests/support.hpp"

namespace weft {

TEST_CASE("BookSim's latencies are met") {
  const auto table = real_data("booksim/latency.csv");
  if (!table) return;
  std::vector<Cells> rows;
  CsvReader reader(*table);
  for (Cells row; reader.next(row);) rows.push_back(row);
  double errors = 0;
  for (std::size_t i = 1; i < rows.size(); ++i) {
    CAPTURE(rows[i]);
    const bool is_heaviest = rows[i - 1][0] == rows[i][0] && (i + 1 == rows.size() || rows[i + 1][0] != rows[i][0]);
    const Results results =
        Workspace().run(scenario_from_booksim(table->parent_path() / rows[i][0], {"injection_rate=" + rows[i][1]}),
                        {"--set", "run.samples=1e5"});
    const double error =
        std::abs(results.points[0].estimate("latency")->interval->value / ns / std::stod(rows[i][2]) - 1);
    CHECK(error < (is_heaviest ? 0.05 : 0.03));
    errors += error;
  }
  CHECK(errors / static_cast<double>(rows.size() - 1) < 0.02);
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
       {"speculative=1", "sw_allocator=wavefront", "vc_allocator=islip(3)", "routing_function=romm", "topology=cmesh",
        "traffic=randperm", "packet_size={1,4}", "use_read_write=1", "injection_process=on_off", "classes=2",
        "sim_type=batch", "link_failures=3", "buf_size=32", "priority=age", "num_vc=4"})
    CHECK_THAT(refusal_of([&] { return scenario_from_booksim(file, {setting}); }),
               has(setting.substr(0, setting.find('=')) + ": cannot honour"));
  here.write("a.cfg", "k = 4;\nn = 2\nnum_vcs = 2;");
  CHECK_THAT(here.weft({"import", "booksim", "a.cfg"}).errors, has("a.cfg:2: n: a `;` is missing"));
  here.write("a.cfg", "routing_function = dim_order; k = 1000;");
  CHECK_THAT(here.weft({"import", "booksim", "a.cfg"}).errors, has("a.cfg: topology.size: gives 1e+06 hosts"));
}

}  // namespace weft
