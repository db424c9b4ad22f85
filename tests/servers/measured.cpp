#include "validate/measured.hpp"

#include <nlohmann/json.hpp>

#include "core/random.hpp"
#include "core/text.hpp"
#include "output/result_files.hpp"
#include "tests/report/browser.hpp"
#include "tests/servers/machines.hpp"

namespace weft {
namespace {

/// As nccl-tests prints a run on two servers of two GPUs, at 1, 2 and 4 MB.
std::string nccl_log(const std::string& program, const std::string& operation, Ratio bus_over_algorithm) {
  std::string log = (program.empty() ? "" : "# Collective test starting: " + program + '\n') +
                    "# nThread 1 nGpus 1 minBytes 1000000\n#\n# Using devices\n";
  for (int rank = 0; rank < 4; ++rank)
    log += fmt::format("#  Rank {} Group 0 Pid 7{} on node-{} device {} [0x07] GPU\n", rank, rank, rank / 2, rank % 2);
  log +=
      "#  size count type redop root time algbw busbw #wrong time algbw busbw #wrong\n#  (B) (elements) (us) (GB/s)\n";
  for (const int megabytes : {1, 2, 4})
    log += fmt::format("  {0}000000 {1} float {2} -1 {3}.0 10.00 {4:.2f} 0 {3}.9 9.99 {4:.2f} 0\n", megabytes,
                       250'000 * megabytes, operation, 100 * megabytes, 10 * bus_over_algorithm);
  return log + "# Out of bounds values : 0 OK\n# Avg bus bandwidth : 15\n";
}

const std::string all_reduce_log = nccl_log("all_reduce_perf", "sum", 1.5);
const std::string from_log = "system: network\nparameters: {topology.kind: rails}\nmeasured: run.log\n";

nlohmann::json calibrated(const Workspace& here, const std::string& scenario, const std::string& where = "") {
  const Ending ending = here.command("calibrate", scenario, {"--json", "--no-report", "--where", where});
  CAPTURE(ending.errors);
  REQUIRE(ending.succeeded());
  return nlohmann::json::parse(ending.output);
}

/// The sizes of the simulation's errors on the rows that calibration did not use, and that pass the test.
std::vector<Ratio> errors_kept_back(const nlohmann::json& result,
                                    const std::function<bool(const nlohmann::json&)>& counts) {
  std::vector<Ratio> errors;
  for (const auto& row : result.at("measured"))
    if (row["source"] == simulation && row["metric"] == "completion_time" && row["calibrated"] == "no" && counts(row))
      errors.push_back(std::abs(row["error"].get<double>()));
  std::ranges::sort(errors);
  return errors;
}

}  // namespace

TEST_CASE("a log of nccl-tests gives its own points, however it was printed") {
  const Words logs{
      all_reduce_log,
      replaced(all_reduce_log, "\n", "\r\n"),
      "0: " + replaced(all_reduce_log, "\n", "\n0: "),
      replaced(replaced(all_reduce_log, "\n", "\n[1,0]<stdout>:"), "node-1 device 1", "node[1,0]<stdout>:-1 device 1"),
      replaced(all_reduce_log, "-1 200.0", "-1node-0:70:70 [0] NCCL INFO Launch mode Parallel\n 200.0"),
      "Warning: Permanently added 'node-1'\n" + all_reduce_log + "3 more processes have sent help message\n",
      "2026-03-01T10:15:59.123Z " + replaced(all_reduce_log, "\n", "\n2026-03-01T10:15:59.123Z "),
      replaced(all_reduce_log, "\n", "\x1b[0m\n\x1b[1;32m"),
      nccl_log("", "sum", 1.5)};
  const std::string log = GENERATE_COPY(from_range(logs));
  CAPTURE(log);
  const Workspace here;
  here.write("run.log", log);
  const Results results = here.run(from_log);
  REQUIRE(results.points.size() == 3);
  const PointResult& point = results.points[1];
  CHECK(point.coordinates == std::vector<Value>{"all-reduce", 2.0, 4.0, 2e6});
  CHECK(point.measured.at(0).value == 2e-4);
  CHECK_THAT(point.measured.at(1).value, WithinRel(15e9, 1e-12));
  CHECK(point.interval("hosts")->value == 4);
  CHECK_THAT(here.read("out/measured.csv"),
             has("point,collective.kind,servers,collective.ranks,collective.size,metric,unit,measured,source,value,"
                 "error,verdict,calibrated\n") &&
                 has(fmt::format(",simulation,{},{},fails,no\n", format_exact(completion(point)),
                                 format_exact(completion(point) / 2e-4 - 1))));
}

TEST_CASE("a log that cannot be read says why") {
  const std::size_t last_row = all_reduce_log.rfind("  4000000");
  const auto [log, status, reason] = GENERATE_COPY(table<std::string, int, std::string>({
      {all_reduce_log.substr(0, last_row + 45), 2, "run.log:13: the row is cut short"},
      {all_reduce_log.substr(0, last_row), 0, "run.log:12: a test is cut short here, after 2 rows"},
      {all_reduce_log.substr(0, all_reduce_log.find("  1000000 25")), 2, "run.log: has no table of results"},
      {replaced(all_reduce_log, "  2000000 5", "  20x0000 5"), 2, "run.log:12: the row is cut short"},
      {replaced(all_reduce_log, "  2000000 5", "n:7 [0] NCCL INFO 2000000 5"), 2, "run.log:12: the row is cut short"},
      {replaced(all_reduce_log, "0 OK", "512 FAILED"), 2, "has failed its own check"},
      {all_reduce_log.substr(all_reduce_log.find("#  size")), 2, "does not list its ranks"},
      {"mpirun was unable to launch the specified application\n", 2, "or a log of nccl-tests or OSU"},
      {nccl_log("", "none", 0.75), 2, "may be all-gather or all-to-all; set collective.kind"},
      {nccl_log("hypercube_perf", "none", 0.75), 2, "no collective for 'hypercube_perf'"},
      {replaced(all_reduce_log, "node-1 device 1", "node-0 device 2"), 2, "as many on each"},
      {"# OSU MPI Allreduce Latency Test v7.3\n4 5.23\n", 2, "run.log:2: OSU's log does not say how many ranks"},
      {"# OSU MPI Latency Test v7.3\n4 5.23\n8 5.\n", 2, "run.log:3: the row is cut short"},
      {"# OSU MPI Barrier Latency Test v7.3\n5.23\n", 2, "no workload for OSU's 'Barrier Latency'"},
      {"servers,completion_tme (us),bus_bandwidth\n2,3,4\n", 2, "did you mean 'completion_time'?"},
      {"servers,completion_time\n0,3\n", 2, "run.log:2: servers: expected a whole number"},
  }));
  const Workspace here;
  here.write("run.log", log);
  const Ending ending = here.command("predict", from_log, {"--no-report"});
  CHECK(ending.exit_status == status);
  CHECK_THAT(ending.errors, has(reason));
}

TEST_CASE("OSU's sizes are for each peer, and its bandwidth is of a window") {
  const Workspace here;
  here.write("a.log", "\n# OSU MPI Allgather Latency Test v5.6.3\n# Size  Avg Latency(us)\n1024   74.45\n");
  here.write("b.log", "# OSU MPI Bandwidth Test v5.6.3\n# Size  Bandwidth (MB/s)\n4194304   49000.00\n");
  here.write("c.log", "# OSU MPI-CUDA Latency Test v7.3\n# Size  Latency (us)\n# Datatype: MPI_CHAR.\n0   0.98\n");
  const Results results = here.run(
      "system: network\nparameters: {topology.kind: rails, servers: 2, server: {gpus: 16, nics: 1}}\nmeasured: "
      "'*.log'");
  REQUIRE(results.points.size() == 3);
  CHECK(results.points[0].load == 32 * 1024);
  CHECK(results.points[0].table(simulation, tables::algorithm).at(0).item == "halving-doubling");
  for (const PointResult& point : results.points) CHECK(point.measured.size() == 1);
  CHECK(results.points[1].load == 0);
  CHECK(results.points[1].measured.at(0).value == 0.98 / 1e6);
  CHECK(results.points[2].measured.at(0).value == 49e9);
  CHECK_THAT(bus_bandwidth(results.points[2]), WithinRel(50e9, 1e-3));
}

TEST_CASE("a table of measurements joins the points of any system, however it was saved") {
  const std::string table =
      GENERATE("rate,wait\n200,0.000125\n500,0.001\n700,0.002\n",
               "\xEF\xBB\xBFOur server\r\n\r\nRate (1/s);Wait (ms);Notes\r\n200;0,125;cold\r\n500;1;\r\n700;2;\r\n",
               "wait_us\trate\n125\t200\n1000\t0.5 k/s\n2000\t700\n");
  CAPTURE(table);
  const Workspace here;
  here.write("m.csv", table);
  const std::string queue = "system: queue\nrun: {precision: 2%}\nmeasured: m.csv\n";
  CHECK(here.predict(queue).points.size() == 3);
  const Results results = here.run(queue + "sweep: {rate: [100, 200, 500]}");
  CHECK(results.points[0].measured.empty());
  for (const std::string source : {simulation, "exact"}) {
    CHECK(against_measured(results, results.points[1], results.points[1].measured.at(0), source).verdict ==
          Verdict::holds);
    const Comparison slow = against_measured(results, results.points[2], results.points[2].measured.at(0), source);
    CHECK(slow.verdict == Verdict::fails);
    CHECK_THAT(slow.error.value().value, WithinAbs(-0.5, 0.02));
  }
  CHECK_THAT(here.command("check", queue + "sweep: {rate: [100, 200, 500]}").output,
             has("1 of the 3 measured rows join no point"));
}

TEST_CASE("a key on the command line picks measured rows, or predicts at their sizes") {
  const Workspace here;
  here.write("run.log", nccl_log("all_gather_perf", "none", 0.75));
  CHECK(here.predict(from_log, {"--set", "collective.size=2MB"}).points.size() == 1);
  const Results larger = here.predict(from_log, {"--set", "servers=16"});
  REQUIRE(larger.points.size() == 3);
  CHECK_FALSE(larger.has_measurements());
  CHECK(larger.points[2].predicted("refined", "hosts") == 32);
  CHECK_THAT(larger.provenance.scenario, has("all-gather"));
  CHECK_FALSE(exists(here / "out/measured.csv"));
  for (const auto& [key, hosts] :
       {std::pair{"collective.size=3GB", 4}, {"server.gpus=1", 2}, {"collective.ranks=256", 256}})
    CHECK(here.predict(from_log, {"--set", key}).points.at(0).predicted("refined", "hosts") == hosts);
}

TEST_CASE("the report names odd measurements, and is legible with them") {
  const Workspace here;
  std::string table = "servers,collective.size (GB),completion_time (ms)\n";
  // On two servers the links allow 10 ms for each GB, and on four 15.
  for (const int size : {1, 2, 4, 8, 16, 32})
    table += fmt::format("2,{0},{1}\n4,{0},{2}\n", size, 9 * size, (size == 4 ? 90 : 30) * size);
  here.write("m.csv", table);
  const Ending ending = here.command("run", on_servers("server.gpus: 2", "measured: m.csv"));
  for (const std::string& text : {ending.output, here.read("out/report.html")})
    CHECK_THAT(text, has("6 measurements lie beyond the physical bound") && has("they allow: 4 servers (50%)") &&
                         has("1 measurement lies far from the rest of its curve: 4 servers, size 4 GB"));
  CHECK_THAT(here.read("out/plots/completion_time.dat"), has("measured") && has("simulated") && has("refined"));
  for (const int width : {1280, 390}) CHECK(layout_faults(here, width) == "legible");
}

TEST_CASE("calibrate finds known values again, through noise and outliers") {
  const std::string algorithm = GENERATE("ring", "halving-doubling", "tree");
  CAPTURE(algorithm);
  const std::map<std::string, double> known{
      {"link.efficiency", 0.7}, {"server.efficiency", 0.85}, {"link.latency", 4 * us}, {"server.latency", 0.8 * us}};
  const std::string keys = "server.gpus: 4, collective.algorithm: " + algorithm;
  std::string truth = keys;
  for (const auto& [key, value] : known) truth += fmt::format(", {}: {}", key, value);
  const Workspace here;
  Random random(28);
  std::string table = "servers,collective.size,completion_time\n";
  for (const PointResult& point :
       run(on_servers(truth,
                      "sweep: {servers: [1, 2, 4], collective.size: {from: 16, to: 16 GiB, points: 31, scale: log}}"))
           .points) {
    const Ratio noise = 0.05 * std::sqrt(12) * (random.uniform() - 0.5);
    table += fmt::format("{},{},{}\n", format_exact(point.coordinates[0]), point.load,
                         completion(point) * (random.below(20) == 0 ? 5 : 1 + noise));
  }
  here.write("m.csv", table);
  const auto result = calibrated(here, on_servers(keys, "measured: m.csv"));
  CHECK(result.at("undetermined").empty());
  for (const auto& [key, value] : known) CHECK_THAT(result.at("values").at(key).get<double>(), WithinRel(value, 0.05));
}

TEST_CASE("calibrate finds the slow part of a machine, though another has the lower nominal speed") {
  const auto [keys, slow] = GENERATE(table<std::string, std::string>(
      {{"server.gpus: 8", "server.efficiency"}, {"server: {gpus: 8, bandwidth: 300 GB/s}", "link.efficiency"}}));
  const std::string machine = keys + ", collective.algorithm: nccl";
  std::string table = "servers,collective.size,completion_time\n";
  for (const PointResult& point : run(on_servers(fmt::format("{}, {}: 0.55", machine, slow),
                                                 "sweep: {servers: [2, 4], collective.size: [1 GB, 2 GB, 4 GB, 8 GB]}"))
                                      .points)
    table += fmt::format("{},{},{}\n", format_exact(point.coordinates[0]), point.load, completion(point));
  const Workspace here;
  here.write("m.csv", table);
  CHECK_THAT(calibrated(here, on_servers(machine, "measured: m.csv"))["values"][slow].get<double>(),
             WithinRel(0.55, 0.02));
}

TEST_CASE("calibrate refuses times whose unit was forgotten") {
  const Workspace here;
  here.write("m.csv", "servers,collective.size,completion_time\n2,1 MiB,100\n2,1 GiB,8000\n");
  CHECK_THAT(here.command("calibrate", on_servers("server.gpus: 8", "measured: m.csv")).errors,
             has("m.csv:2: completion_time has no unit"));
}

TEST_CASE("calibrate leaves alone what the rows cannot determine, and keeps the other rows apart") {
  const Workspace here;
  std::string table = "servers,collective.size (GB),completion_time (ms)\n";
  for (const int size : {1, 2, 4, 8}) table += fmt::format("1,{0},{1}\n2,{0},{2}\n", size, size / 0.36, 30 * size);
  here.write("m.csv", table);
  const auto result =
      calibrated(here, on_servers("server.gpus: 2", "measured: m.csv\ncalibrate: [link.efficiency, server.efficiency]"),
                 "servers < 2 and collective.kind == all-reduce");
  CHECK(result.at("undetermined") == nlohmann::json{"link.efficiency"});
  CHECK(result["values"]["link.efficiency"] == 1);
  CHECK_THAT(result["values"]["server.efficiency"].get<double>(), WithinRel(0.8, 1e-3));
  const std::vector<Ratio> errors = errors_kept_back(result, [](const auto&) { return true; });
  REQUIRE(errors.size() == 4);
  CHECK_THAT(errors.front(), WithinRel(0.5, 1e-3));

  const Ending again = here.weft({"run", "out/calibrated.yaml", "-o", "again", "--no-report"});
  CHECK_THAT(again.output,
             has("the 4 measurements that calibration did not use") && has("the 4 measurements that calibration used"));
  CHECK(here.read("again/measured.csv") == here.read("out/measured.csv"));
  CHECK_THAT(
      here.command("calibrate", on_servers("server.gpus: 2", "measured: m.csv"), {"--where", "servers > 2"}).errors,
      has("no measured row meets"));
}

TEST_CASE("calibrate sets a key of a system whose runs are random") {
  const Workspace here;
  std::string table = "rate,latency\n";
  for (const double rate : {100, 300, 500, 700})
    table += fmt::format("{},{}\n", rate, 8e-4 + rate * 64e-8 / (2 - 16e-4 * rate));
  here.write("m.csv", table);
  const auto result = calibrated(here, "system: queue\nmeasured: m.csv\ncalibrate: [service_time]");
  CHECK_THAT(result["values"]["service_time"].get<double>(), WithinRel(8e-4, 0.01));
}

TEST_CASE("calibrated on up to four of Azure's servers, weft predicts eight and sixteen") {
  const auto logs = real_data("measured/azure-a100");
  if (!logs) return;
  const auto result = calibrated(
      Workspace(),
      "system: network\nparameters: {topology.kind: rails, server.bandwidth: 300 GB/s, link.bandwidth: 200 Gb/s}\n"
      "measured: " +
          (*logs / "*.log").string(),
      "servers <= 4");
  const std::vector<Ratio> all = errors_kept_back(result, [](const auto&) { return true; });
  const std::vector<Ratio> large =
      errors_kept_back(result, [](const auto& row) { return row["collective.size"] >= 0x1p28; });
  REQUIRE(all.size() == 46);
  CHECK(all[all.size() / 2] < 0.15);
  CHECK(large[large.size() / 2] < 0.08);
}

TEST_CASE("calibrated on one server of H100s and on one GPU in each of ten, weft predicts two and four in each") {
  const auto logs = real_data("measured/h100");
  if (!logs) return;
  const auto result =
      calibrated(Workspace(),
                 "system: network\nparameters: {topology.kind: rails, server.reduces: true}\nmeasured: " +
                     (*logs / "*.log").string(),
                 "servers == 1 or collective.ranks == 10");
  const std::vector<Ratio> errors = errors_kept_back(result, [](const auto& row) {
    return row["collective.size"] >= 1.07e9 && row["collective.ranks"] < 80 && row["collective.kind"] != "send-receive";
  });
  REQUIRE(errors.size() == 40);
  CHECK(errors.back() < 0.1);
  CHECK_THAT(result["findings"].dump(), has("falls short of its links"));
}

TEST_CASE("calibrate finds a GPU's efficiencies from steps that take seconds") {
  const std::string keys =
      "system: network\nparameters: {topology.kind: rails, servers: 1, server.gpus: 2, workload: training, "
      "training.batch: 8";
  const Workspace here;
  std::string rows = "transformer.hidden,transformer.sequence,completion_time (s)\n";
  const Results known = here.run(keys +
                                 ", gpu: {efficiency: 0.4, memory_efficiency: 0.9}}\nsweep: {transformer.hidden: "
                                 "[2048, 8192, 16384], transformer.sequence: [1024, 4096, 16384]}");
  for (const PointResult& point : known.points)
    rows += fmt::format("{},{},{}\n", format_exact(point.coordinates[0]), format_exact(point.coordinates[1]),
                        completion(point));
  here.write("steps.csv", rows);
  const auto values = calibrated(here, keys + "}\nmeasured: steps.csv").at("values");
  CHECK_THAT(values.at("gpu.efficiency").get<double>(), WithinRel(0.4, 0.02));
  CHECK_THAT(values.at("gpu.memory_efficiency").get<double>(), WithinRel(0.9, 0.02));
}

}  // namespace weft
