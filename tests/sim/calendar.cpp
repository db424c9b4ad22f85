#include "sim/switching/calendar.hpp"

#include <set>

#include "core/random.hpp"
#include "tests/support.hpp"

namespace weft {

TEST_CASE("the calendar gives its events in the order of a plain sorted set") {
  // Coarse times tie often. The events grow to thousands and die out again, and their pace changes on the way.
  const Ticks grain = GENERATE(1, 5000);
  Random random(static_cast<std::uint64_t>(grain));
  Calendar calendar;
  std::set<std::tuple<Ticks, std::uint64_t, Slot>> plain;
  MessageId count = 0;
  const auto push = [&](Ticks now) {
    const double pace = count % 100'000 < 50'000 ? 1e4 : 1e7;
    const Ticks time = now + grain * static_cast<Ticks>(random.exponential(random.chance(0.01) ? 1e3 * pace : pace) /
                                                        static_cast<double>(grain));
    const auto slot = static_cast<Slot>(++count % 1000);
    calendar.push(time, count, slot);
    plain.emplace(time, tie_rank(count), slot);
  };
  push(0);
  std::size_t out_of_order = 0;
  std::size_t most = 0;
  while (!plain.empty()) {
    out_of_order += calendar.next_event() == std::get<0>(*plain.begin()) ? 0U : 1U;
    calendar.run_until(std::get<0>(*plain.begin()) + 100, [&](Slot slot, Ticks time) {
      out_of_order += std::get<0>(*plain.begin()) == time && std::get<2>(*plain.begin()) == slot ? 0U : 1U;
      plain.erase(plain.begin());
      most = std::max(most, plain.size());
      if (count < 200'000 || random.chance(0.9)) push(time);
      if (count < 200'000 && random.chance(0.03)) push(time);
    });
  }
  CHECK(out_of_order == 0);
  CHECK(most > 4000);
  CHECK(calendar.next_event() == end_of_time);
}

}  // namespace weft
