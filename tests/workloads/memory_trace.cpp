#include "workloads/memory_trace.hpp"

#include "tests/support.hpp"

namespace weft {
namespace {

std::string references_in(const Path& file) {
  std::string result;
  const std::string refusal = refusal_of([&] {
    read_memory_trace(file, 3, [&](const MemoryReference& reference) {
      result += fmt::format("{}{}{:x} ", reference.processor, reference.is_write ? 'w' : 'r', reference.address);
    });
  });
  return refusal.empty() ? result : refusal;
}

constexpr const char* scenario =
    "system: shared-memory\nparameters: {workload: trace, trace: 'core*.txt', order: file, nodes: 3, line_size: 64, "
    "cache_size: 1 KiB}\nrun: {precision: 20%}";

}  // namespace

TEST_CASE("one processor's trace reads alike in each tool's format") {
  const std::string text = GENERATE(
      as<std::string>{}, "I  04001000,3\n L 00000a00,8\n S 00000a00,8\n S 00000b00,4\n",
      "==7== Lackey, an example Valgrind tool\n==7== Command: ./a.out\n==7== \nI  04001000,3\n M 00000a00,8\n"
      " S 00000b00,4\n==7== \n==7== Counted 1 call to main()\n==7==   guest instrs:  1,024\n",
      "2 4001000\n0 a00\n1 a00\n1 b00\n", "i 4001000 4\r\nr 0xa00 8\r\nw 0xa00 8\r\nw 0xb00 4\r\n",
      "0x4001000: R 0xa00\n0x4001003: W 0xa00\n0x4001007: W 0xb00\n#eof\n",
      "#\n# Memory Access Trace\n#\n0x4001000: R 0xa00 8 0x1\n0x4001003: W 0xa00 8 0x2\n0x4001007: W 0xb00 4 0\n",
      "R 0xA00\nW 0xA00\nW 0xB00", "My run\n\nread;a00\nWrite;a00\nWRITE;b00\n", "a00 R\na00 W\nb00 W\n",
      "r 0x   a00\nw 0x   a00\nw 0x   b00\n", "0 r 0x  a00\n0 w 0x  a00\n0 w 0xb00\n",
      "address,op,core\na00,r,0\na00,w,0\nb00,w,0\n");
  CAPTURE(text);
  const Workspace here;
  CHECK(references_in(here.write("t.txt", text)) == "0ra00 0wa00 0wb00 ");

  here.write("core.txt", text);
  const PointResult point = here.run(scenario).points.at(0);
  for (const char* metric : {"read_misses", "write_misses", "upgrades"}) CHECK(point.interval(metric)->value == 1);
}

TEST_CASE("a trace keeps to the format of its first reference") {
  const Workspace here;
  CHECK_THAT(references_in(here.write("t.txt", "0 a00\n4 b00\n")), has("t.txt:2: access: expected 0 for a read"));
  CHECK_THAT(references_in(here.write("t.txt", " L a00,8\nHello, world\n")), has("t.txt:2: access"));
  CHECK_THAT(references_in(here.write("t.txt", "r a00 4\nm a00 4\n")), has("t.txt:2: m may be"));
  CHECK_THAT(references_in(here.write("t.txt", "0 r\n1 w\n")), has("t.txt:1: expected `processor"));
  CHECK_THAT(references_in(here.write("t.txt", "cpu,op,address\nthe 0,r,a0\n")), has("t.txt:2: expected"));
  CHECK_THAT(references_in(here.write("t.txt", "I 400,3\n")), has("has no line"));
}

TEST_CASE("files that a pattern names are the processors in the order of their numbers, and take turns") {
  const Workspace here;
  here.write("core9.txt", "R a\nR b\n");
  here.write("core10.txt", "1 c\n");
  CHECK(references_in(here / "core*.txt") == "0ra 1wc 0rb ");
  CHECK_THAT(references_in(here / "cpu*.txt"), has("no file matches"));

  // A stored point is not reused once any of the files has changed.
  CHECK(here.run(scenario).points.at(0).interval("invalidations")->value == 1);
  here.write("core10.txt", "1 fc\n");
  CHECK(here.run(scenario).points.at(0).interval("invalidations")->value == 0);

  here.write("core11.txt", "R a\nX b\n");
  CHECK_THAT(here.command("run", scenario).errors, has("core11.txt:2: access"));
  here.write("core12.txt", "R a\n");
  CHECK_THAT(here.command("run", scenario).errors, has("matches 4 files") && has("raise `nodes`"));
}

}  // namespace weft
