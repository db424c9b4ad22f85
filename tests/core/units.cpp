#include "core/units.hpp"

#include "core/random.hpp"
#include "tests/support.hpp"

namespace weft {

TEST_CASE("quantities are read in every usual spelling") {
  const auto [text, unit, value] = GENERATE(table<std::string, Unit, double>({
      {"20 ns", Unit::seconds, 2e-8},
      {"50us", Unit::seconds, 5e-5},
      {"50 µs", Unit::seconds, 5e-5},
      {"50\u00A0μs", Unit::seconds, 5e-5},
      {"2 MIN", Unit::seconds, 120},
      {"0,5 s", Unit::seconds, 0.5},
      {"256B", Unit::bytes, 256},
      {"1 kB", Unit::bytes, 1000},
      {"1 KiB", Unit::bytes, 1024},
      {"16 bit", Unit::bytes, 2},
      {"10Gbps", Unit::bytes_per_second, 1.25e9},
      {"125MBps", Unit::bytes_per_second, 1.25e8},
      {"500 MB/s", Unit::bytes_per_second, 5e8},
      {"400/s", Unit::per_second, 400},
      {"2 /ms", Unit::per_second, 2000},
      {"5%", Unit::ratio, 0.05},
      {"1e6", Unit::none, 1e6},
      {"010", Unit::none, 10},
      {"1,500,000", Unit::none, 1.5e6},
      {"1.500,5", Unit::none, 1500.5},
      {"+1.500", Unit::none, 1.5},
      {"1,234.567", Unit::none, 1234.567},
      {"1 km", Unit::metres, 1000},
      {"20Gf", Unit::flops, 2e10},
      {"1.5 TFLOP/s", Unit::flops, 1.5e12},
  }));
  CAPTURE(text);
  CHECK(parse_quantity(text, unit) == value);
}

TEST_CASE("a wrong or ambiguous quantity is refused with the cause") {
  const auto [text, unit, cause] = GENERATE(table<std::string, Unit, std::string>({
      {"20 MB", Unit::seconds, "expected a time"},
      {"1,500", Unit::none, "ambiguous"},
      {"500 mb/s", Unit::bytes_per_second, "bytes or bits"},
      {"nan", Unit::none, "expected a number"},
      {"1e999", Unit::none, "expected a number"},
      {"", Unit::bytes, "expected a size"},
  }));
  CHECK_THAT(refusal_of([&, text = text, unit = unit] { return parse_quantity(text, unit); }), has(cause));
}

TEST_CASE("what is written of a quantity reads back") {
  Random random(1);
  for (int i = 0; i < 2000; ++i) {
    const double value = std::pow(10, 30 * random.uniform() - 15);
    const auto unit = static_cast<Unit>(random.below(7));
    REQUIRE(parse_quantity(format_exact(value), unit) == value);
    REQUIRE_THAT(parse_quantity(format_quantity(value, unit, 9), unit), WithinRel(value, 1e-8));
  }
}

}  // namespace weft
