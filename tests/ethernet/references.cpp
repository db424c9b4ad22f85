// Against the RDMA ns-3 of Li et al. and the Ultra Ethernet htsim.

#include "tests/ethernet/fabrics.hpp"

namespace weft {
namespace {

using Quantities = std::map<std::string, double>;

Quantities simulated(const Path& folder, const std::string& transport, const std::string& routing, int seed) {
  const Workspace here;
  const PointResult point =
      here
          .run(on_ethernet(
              fmt::format("topology: {{kind: graph, file: {0}/topology.txt}}, workload: messages, file: {0}/flows.csv, "
                          "list_messages: true, transport: {1}, routing: {2}, packet_size: {3}",
                          folder.string(), transport, routing, transport == "nscc" ? 4086 : 1000),
              fmt::format("run: {{samples: 2, seed: {}}}", seed)))
          .points.at(0);
  auto messages = listed_messages(here);
  Quantities found{{"bottleneck_peak_bytes", value_of(point, "max_queue")}};
  if (folder.filename().string().starts_with("victim"))
    found["victim_fct_us"] = messages.extract(std::prev(messages.end())).mapped().acknowledged / us;
  std::vector<double> slowdowns;
  for (const auto& [number, message] : messages) {
    found["last_fct_us"] = std::max(found["last_fct_us"], message.acknowledged / us);
    found["mean_fct_us"] += message.acknowledged / us / static_cast<double>(messages.size());
    slowdowns.push_back(message.slowdown);
  }
  std::ranges::sort(slowdowns);
  found["slowdown_p50_all"] = slowdowns.at(slowdowns.size() / 2);
  found["slowdown_p99_all"] = slowdowns.at(slowdowns.size() * 99 / 100);
  return found;
}

}  // namespace

TEST_CASE("Ethernet gives the times and queues of ns-3 and htsim") {
  const auto data = real_data("ethernet");
  if (!data) return;
  const Quantities times{{"last_fct_us", 0.03}, {"mean_fct_us", 0.03}, {"bottleneck_peak_bytes", 0.15}};
  const Quantities slowdowns{{"slowdown_p50_all", 0.1}, {"slowdown_p99_all", 0.25}};
  const auto [name, transport, routing, seeds, tolerances] =
      GENERATE_COPY(table<std::string, std::string, std::string, int, Quantities>({
          {"lone_ft128_1MB", "hpcc", "ecmp", 1, {{"last_fct_us", 0.015}}},
          {"lone_ft128_1MB", "nscc", "spray", 1, {{"last_fct_us", 0.015}}},
          {"incast2_star_1MB", "hpcc", "ecmp", 1, times},
          {"incast2_star_1MB",
           "dcqcn",
           "ecmp",
           6,
           {{"last_fct_us", 0.1}, {"mean_fct_us", 0.1}, {"bottleneck_peak_bytes", 0.15}}},
          {"incast32_star_1MB", "none", "ecmp", 1, times},
          {"incast32_star_1MB", "dctcp", "ecmp", 1, times},
          {"incast32_leaf_1MB", "nscc", "spray", 2, times},
          {"victim_buf32", "none", "ecmp", 1, {{"victim_fct_us", 0.15}}},
          {"victim_buf32", "nscc", "spray", 1, {{"victim_fct_us", 0.15}}},
          {"perm_ft128_4to1", "nscc", "spray", 1, {{"mean_fct_us", 0.05}}},
          {"web30_ls32", "nscc", "ecmp", 1, slowdowns},
          {"lossy_star_10MB", "hpcc", "ecmp", 2, {{"last_fct_us", 0.05}}},
      }));
  Quantities means;
  for (int seed = 1; seed <= seeds; ++seed)
    for (const auto& [quantity, value] : simulated(*data / name, transport, routing, seed))
      means[quantity] += value / seeds;
  std::size_t checked = 0;
  CsvReader reader(*data / "reference.csv");
  for (Cells row; reader.next(row);) {
    if (row[0] != name || row[2] != transport || row[3] != routing || !tolerances.contains(row[4])) continue;
    CAPTURE(row);
    CHECK_THAT(means.at(row[4]) / parse_number(row[6]).value(), WithinAbs(1, tolerances.at(row[4])));
    ++checked;
  }
  CHECK(checked == tolerances.size());
}

}  // namespace weft
