#include "workloads/message_sizes.hpp"

#include "tests/support.hpp"

namespace weft {

TEST_CASE("the field's files of sizes have their known means") {
  for (const auto& [name, mean] :
       {std::pair{"web-search.txt", 1'711'250}, {"google-rpc.txt", 2892}, {"data-mining.csv", 5'036'535}})
    if (const auto file = real_data(Path("sizes") / name)) CHECK_THAT(MessageSizes(*file).mean(), WithinAbs(mean, 0.6));
}

TEST_CASE("a file of sizes reads the same however it was saved") {
  const Workspace here;
  const auto read = [&](const std::string& text) { return MessageSizes(here.write("sizes.csv", text)); };
  for (const char* text :
       {"1000 0.5\n3000 1\n", "1000,50\r\n\r\n3000,100\r\n9000,100", "Sizes of 2024\nCDF;Size (kB)\n0,5;1\n1;3\n",
        "1500\n1000\t50%\n3 kB\t100%\n", "# bytes, share\n1e3, .5\n3e3, 1.0\n"}) {
    CAPTURE(text);
    const MessageSizes sizes = read(text);
    CHECK(sizes.mean() == 1500);
    CHECK(sizes.quantile(0.2) == 1000);
    CHECK(sizes.quantile(0.75) == 2000);
    CHECK(sizes.largest() == 3000);
  }
  CHECK_THAT(refusal_of([&] { return read("10 0.5\n20 0.3\n30 0.2\n"); }), has("sizes.csv:2: the share falls"));
  CHECK_THAT(refusal_of([&] { return read("bytes,cdf\n10,\n20,1\n"); }), has("sizes.csv:2: expected a size and"));
  CHECK_THAT(refusal_of([&] { return read("10,n/a\n20,1\n"); }), has("sizes.csv:1: expected"));
  CHECK_THAT(refusal_of([&] { return read("10 0.5\n5 1\n"); }), has("sizes.csv:2: the size falls"));
  CHECK_THAT(refusal_of([&] { return read("10 0.5\n20 0.9\n"); }), has("sizes.csv:2: the last share must be 1 or 100"));
  CHECK_THAT(refusal_of([&] { return read("6 1 0.15\n13 1 1\n"); }),
             has("sizes.csv:1: expected a size and a cumulative share"));
}

}  // namespace weft
