#include "sim/instant.hpp"

#include "tests/support.hpp"

namespace weft {

TEST_CASE("an instant keeps a nanosecond after a billion years") {
  const Instant late = Instant() + 3e16;
  Instant later = late;
  for (int step = 0; step < 1000; ++step) later = later + ns;
  CHECK(late < late + ns);
  CHECK_THAT(later - late, WithinRel(us, 1e-9));
}

TEST_CASE("an instant knows its phase in a cycle far shorter than a double could tell") {
  const Instant late = Instant() + 0x1p60;
  CHECK((late + 0.25).phase(1) == 0.25);
  CHECK((late + 255.75).phase(1) == 0.75);  // The nearest double lies after this one.
  CHECK((late + 2).phase(3) == 0);
}

}  // namespace weft
