#include "sim/table/table.hpp"

#include <cstdint>
#include <set>

#include "tests/support.hpp"

namespace weft::dynamic_table {
namespace {

using Contents = std::map<Entries::Key, std::uint64_t>;

/// Every entry, if each is on a mapped machine alone and is what a lookup finds.
std::optional<Contents> contents_of(const Table& table, std::size_t seats) {
  const Mapping& mapping = table.coordinator().mapping();
  Contents all;
  for (Seat seat = 0; seat < seats; ++seat)
    for (const auto& [key, value] : table.entries()->shard(seat))
      if (std::ranges::count(mapping, seat) != 1 || !all.emplace(key, value).second ||
          table.entries()->find(key) != value || value != ~key)
        return {};
  return all;
}

}  // namespace

TEST_CASE("the table's invariants hold after every event") {
  std::size_t empty_moments = 0;
  double copied = 0;
  for (std::uint64_t seed = 0; seed < 36; ++seed) {
    Random random(seed);
    auto parameters = filled_in<Parameters>(
        {{"churn", "birth-death"}, {"lookups", 0.02}, {"keys", 60.0}, {"reshuffle_time", 100.0}, {"window", 2000.0}});
    parameters.machines = 2 + random.below(10U);
    parameters.entries = 5 + random.below(40U);
    parameters.fraction = 0.3 + 0.1 * random.below(8);
    parameters.policy = static_cast<Policy>(seed % 3);
    parameters.placement = static_cast<Placement>(seed % 2);
    const Fabric fabric;
    const Prices prices(parameters, fabric, nullptr);
    Churn churn = Churn::generated(ChurnLaw::of(parameters), 1e5, random);
    Table table(parameters, prices, churn, Notices(parameters, fabric), random);
    std::set<Seat> present;
    for (Seat seat = 0; seat < churn.initial(); ++seat) present.insert(seat);

    while (const auto event = churn.next()) {
      CAPTURE(seed, event->time);
      table.advance(event->time);
      table.collect();
      const Contents before = contents_of(table, churn.seats()).value();
      table.take(*event);
      REQUIRE((event->joins ? present.insert(event->seat).second : present.erase(event->seat) == 1));
      const Mapping& mapping = table.coordinator().mapping();
      const Totals totals = table.collect();
      const auto after = contents_of(table, churn.seats());
      REQUIRE(table.coordinator().available() == present.size());
      REQUIRE(mapping.size() <= present.size());
      REQUIRE(std::ranges::includes(present, std::set(mapping.begin(), mapping.end())));
      REQUIRE(after.has_value());
      REQUIRE(static_cast<double>(before.size() - after->size()) == totals[entries_lost]);
      if (totals[copies] > 0) REQUIRE(before == *after);
      empty_moments += present.empty() ? 1U : 0U;
      copied += totals[copies] * totals[entries_moved];
    }
  }
  CHECK(empty_moments > 0);
  CHECK(copied > 0);
}

TEST_CASE("consistent placement moves only the newcomer's share") {
  for (const auto& [placement, share] : {std::pair{Placement::modulo, 0.9}, {Placement::consistent, 0.1}}) {
    Entries entries(placement, 10, 10'000);
    entries.reshuffle({0, 1, 2, 3, 4, 5, 6, 7, 8});
    for (Entries::Key key = 0; key < 10'000; ++key) entries.put(key, key);
    CHECK_THAT(static_cast<double>(entries.reshuffle({0, 1, 2, 3, 4, 5, 6, 7, 8, 9}).moved) / 10'000,
               WithinAbs(share, 0.03));
  }
}

}  // namespace weft::dynamic_table
