#include "core/random.hpp"
#include "tests/fuzz/parsers.hpp"
#include "tests/support.hpp"

namespace weft {
namespace {

std::string mutated(std::string text, Random& random) {
  constexpr std::array pieces{"\n",  ",", ";", "\t", "\"", "-", "1e308", "0",
                              "nan", "[", "{", "*a", "<",  "&", ": ",    "\xff"};
  do {
    const std::size_t at = random.below(text.size() + 1);
    const std::string inserted = random.chance(0.5) ? pieces.at(random.below(pieces.size()))
                                                    : text.substr(random.below(text.size() + 1), random.below(12U));
    text.replace(at, random.below(4U), inserted);
  } while (random.chance(0.5));
  return text;
}

}  // namespace

TEST_CASE("a damaged file of any kind is read or refused, and nothing else") {
  Random random(1);
  for (const Parser& parser : all_parsers()) {
    CAPTURE(parser.name);
    for (const std::string& sample : parser.samples) REQUIRE(parser.accepts(sample));
    int refused = 0;
    for (int round = 0; round < 500; ++round) {
      const std::string text = mutated(parser.samples[random.below(parser.samples.size())], random);
      CAPTURE(text);
      REQUIRE_NOTHROW(refused += parser.accepts(text) ? 0 : 1);
    }
    CHECK(refused > 0);
    CHECK(refused < 500);
  }
}

}  // namespace weft
