#include "tests/support.hpp"
#include "workloads/size_table.hpp"

namespace weft {
namespace {

MessageSizes sizes_in(const Path& file, Values keys = {}) {
  keys["message_sizes"] = file.string();
  return read_size_table(filled_in<network::Parameters>(keys));
}

MessageSizes read(const std::string& text, const Values& keys = {}) {
  return sizes_in(Workspace().write("sizes.csv", text), keys);
}

std::string refusal(const std::string& text, const Values& keys = {}) {
  return refusal_of([&] { return read(text, keys); });
}

}  // namespace

TEST_CASE("the field's files of sizes have their known means") {
  for (const auto& [name, mean] :
       {std::pair{"web-search.txt", 1'711'250}, {"google-rpc.txt", 2892}, {"data-mining.csv", 5'036'535}})
    if (const auto file = real_data(Path("sizes") / name)) CHECK_THAT(sizes_in(*file).mean(), WithinAbs(mean, 0.6));
}

TEST_CASE("a file of sizes reads the same however it was saved") {
  for (const char* text :
       {"1000 0.5\n3000 1\n", "1000,50\r\n\r\n3000,100\r\n9000,100", "Sizes of 2024\nCDF;Size (kB)\n0,5;1\n1;3\n",
        "1500\n1000\t50%\n3 kB\t100%\n", "# bytes, share\n1e3, .5\n3e3, 1.0\n", "size,cdf\nkB,-\n1,0.5\n3,1\n",
        "id,flowSizeKB,pdf,cdf\n0,1,0.5,0.5\n1,3,0.5,1\n"}) {
    CAPTURE(text);
    const MessageSizes sizes = read(text);
    CHECK(sizes.mean() == 1500);
    CHECK(sizes.quantile(0.2) == 1000);
    CHECK(sizes.quantile(0.75) == 2000);
    CHECK(sizes.largest() == 3000);
  }
  CHECK_THAT(refusal("10 0.5\n20 0.3\n30 0.2\n"), has("sizes.csv:2: the share falls"));
  CHECK_THAT(refusal("bytes,cdf\n10,\n20,1\n"), has("sizes.csv:2: expected a size and"));
  CHECK_THAT(refusal("10,n/a\n20,1\n"), has("sizes.csv:1: expected"));
  CHECK_THAT(refusal("10 0.5\n5 1\n"), has("sizes.csv:2: the size falls"));
  CHECK_THAT(refusal("10 0.5\n20 0.9\n"), has("sizes.csv:2: the last share must be 1 or 100"));
  CHECK_THAT(refusal("x,y\n10,0.5\n20,1\n"), has("sizes.csv:1: expected the columns"));
  CHECK_THAT(refusal("# in KB\n10 0.5\n20 1\n"), has("speaks of 'KB'"));
  CHECK_THAT(refusal("size,byte_cdf\n10,1\n"), has("expected the columns"));
  CHECK_THAT(refusal("size_kb,cdf\n10,1\n"), has("could mean bytes or bits"));
  CHECK_THAT(refusal("size,cdf,scale\n10,1,4\n"), has("does not know what 'scale' means"));
}

TEST_CASE("a stated mean tells whether there are sizes between the rows") {
  const MessageSizes exact = read("11280\n200 0.6\n2400 0.9\n104400 1.0\n");
  CHECK_THAT(exact.mean(), WithinRel(11280, 1e-12));
  CHECK(exact.quantile(0.7) == 2400);
  CHECK(read("25\n5 0\n10 0.5\n40 1\n").quantile(0.01) == 10);
  CHECK_THAT(refusal("99\n10 0.5\n40 1\n"), has("starts with a mean of 99 B, but its sizes alone give 25 B"));
  CHECK(read("99\n10 0.5\n40 1\n", {{"between_sizes", "uniform"}}).mean() == 17.5);
  CHECK(read("10 0.5\n40 1\n", {{"between_sizes", "none"}}).mean() == 25);
}

TEST_CASE("sizes that count packets need the size of one") {
  const std::string pfabric = "2 1 0\n2 1 0.4\n10 1 0.9\n1000 1 1\n";
  const Values packets{{"size_unit", 1460.0}};
  CHECK_THAT(read(pfabric, packets).mean(), WithinRel(79278, 1e-12));
  CHECK(read("size_pkts,cdf\n2,1\n", packets).mean() == 2920);
  CHECK_THAT(refusal(pfabric), has("size_unit: 1460 B"));
  CHECK_THAT(refusal("size_pkts,cdf\n2,1\n"), has("size_unit: 1460 B"));
  CHECK_THAT(refusal("2 0.4 0.4\n10 0.6 1\n", packets),
             has("sizes.csv:2: expected a size and a cumulative share, with a constant"));
  CHECK_THAT(refusal("size (kB),cdf\n2,1\n", packets), has("leave size_unit out"));
}

}  // namespace weft
