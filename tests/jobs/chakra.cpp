#include <protozero/pbf_writer.hpp>

#include "tests/programs.hpp"

namespace weft {
namespace {

struct TraceNode {
  std::uint64_t id;
  int type;
  std::map<std::string, std::int64_t> numbers{};
  std::vector<std::uint64_t> after{};
  std::uint64_t microseconds = 0;
  std::string group{};
  std::string listed_groups{};
};

std::string trace_of(const std::vector<TraceNode>& nodes) {
  std::string file(1, 0);
  for (const TraceNode& node : nodes) {
    std::string bytes;
    protozero::pbf_writer writer(bytes);
    writer.add_uint64(1, node.id);
    writer.add_string(2, node.listed_groups.empty() ? "step" : "## process_group:init ##");
    writer.add_enum(3, node.type);
    writer.add_packed_uint64(5, node.after.begin(), node.after.end());
    writer.add_uint64(7, node.microseconds);
    protozero::pbf_writer(writer, 8).add_string(1, "['" + node.listed_groups + "']");
    for (const auto& [name, value] : node.numbers) {
      protozero::pbf_writer attribute(writer, 10);
      attribute.add_string(1, name);
      attribute.add_int64(9, value);
    }
    if (!node.group.empty()) {
      protozero::pbf_writer attribute(writer, 10);
      attribute.add_string(1, "pg_name");
      attribute.add_string(29, node.group);
    }
    protozero::add_varint_to_buffer(&file, bytes.size());
    file += bytes;
  }
  return file;
}

TraceNode collective(std::uint64_t id, std::int64_t type, std::vector<std::uint64_t> after = {},
                     std::string group = "") {
  return {id, 7, {{"comm_type", type}, {"comm_size", 100'000}}, std::move(after), 0, std::move(group)};
}

std::string replaying(const std::string& keys) { return on_one_switch(8, "workload: chakra, " + keys); }

}  // namespace

TEST_CASE("a Chakra collective waits for the last of its group, and runs beside computing") {
  const Workspace here;
  for (std::uint64_t rank = 0; rank < 4; ++rank)
    here.write(fmt::format("t.{}.et", rank), trace_of({collective(2, 2, {1}, rank < 2 ? "1" : "2"),
                                                       {1, 4, {}, {}, 10 * (rank + 1)},
                                                       {3, 4, {}, {1}, 50},
                                                       {4, 4, {}, {2}, 7}}));
  // Each rank gives 100 kB to the all-gather, which so takes 102 µs.
  for (const char* file : {"t", "t.*.et", "."})
    CHECK_THAT(completion(here.run(replaying(fmt::format("file: '{}'", file))).points.at(0)),
               WithinRel((40 + 102 + 7) * us, 1e-6));
}

TEST_CASE("copies of one Chakra rank have its groups, moved along") {
  const Workspace here;
  here.write("t.0.et", trace_of({{.id = 1, .type = 1, .listed_groups = R"([{"pg_name": "3", "ranks": [0, 4]}])"},
                                 collective(2, 0, {}, "3")}));
  const PointResult point = here.run(replaying("file: t.0.et, chakra.copies: 8")).points.at(0);
  CHECK_THAT(completion(point), WithinRel(2 * 52 * us, 1e-6));
  CHECK(point.estimate("latency")->samples == 16);
  CHECK_THAT(here.command("check", replaying("file: t.0.et")).errors, has("has rank 4") && has("chakra.copies"));
}

TEST_CASE("what a Chakra trace lacks, or weft cannot replay, is refused by name") {
  const std::string whole = trace_of({collective(1, 0)});
  const auto [second, reason] = GENERATE_COPY(table<std::string, std::string>({
      {trace_of({{5, 2}}), "t.1.et: node 5 'step' loads or stores remote memory"},
      {trace_of({collective(1, 3)}), "node 1 'step' is a gather"},
      {trace_of({collective(1, 6)}), "is another kind of collective"},
      {trace_of({{1, 4}}), "has 0 collectives"},
      {trace_of({{1, 4, {}, {9}}}), "waits for node 9, which the file lacks"},
      {trace_of({{1, 4, {}, {2}}, {2, 4, {}, {1}}}), "form a cycle"},
      {trace_of({{1, 5, {{"comm_dst", 2}, {"comm_size", 1}}}}), "needs rank 2, which has no file"},
      {whole.substr(0, whole.size() - 3), "is no Chakra trace, or is cut off"},
      {"", "has no nodes"},
  }));
  const Workspace here;
  here.write("t.0.et", whole);
  here.write("t.1.et", second);
  CHECK_THAT(here.command("check", replaying("file: t")).errors, has(reason));
  here.write("t.3.et", whole);
  CHECK_THAT(here.command("check", replaying("file: t")).errors, has("rank 2 has no file"));
}

TEST_CASE("Chakra's sample traces agree with weft's own ring") {
  const auto data = real_data("chakra");
  if (!data) return;
  const auto time_of = [&](const char* name, const std::string& keys = "") {
    return completion(run(replaying(keys + "file: " + (*data / name).string())).points.at(0));
  };
  const Seconds ring = completion(run(on_one_switch(8, "workload: collective, collective.size: 1 MiB")).points.at(0));
  CHECK_THAT(time_of("all_reduce"), WithinRel(ring, 1e-6));
  // This one also takes 7 µs for each of its seven reductions.
  CHECK_THAT(time_of("custom_allreduce"), WithinRel(ring + 49 * us, 1e-3));
  // Its GPU computes for 293 ms, and its all-reduces have 102 MB.
  const Seconds step = time_of("pytorch.0.et.gz", "chakra.copies: 8, ");
  CHECK(step > 0.2928);
  CHECK(step < 0.2928 + 1.75 * 0.1022);
}

}  // namespace weft
