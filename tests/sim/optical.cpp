#include <algorithm>
#include <cstdint>
#include <map>

#include <fmt/ranges.h>

#include "core/random.hpp"
#include "platforms/formats.hpp"
#include "platforms/platform.hpp"
#include "sim/optical/machine.hpp"
#include "tests/support.hpp"

namespace weft::optical_switch {
namespace {

struct Birth {
  double nanoseconds;
  Address source;
  std::vector<Address> destinations;
  std::uint32_t cpu = 0;
};

/// Plays a list of births, and notes when each copy's last bit arrives.
class Script : public Client {
 public:
  Script(std::vector<Birth> births, TickScale scale) : births_(std::move(births)), scale_(scale) {}

  [[nodiscard]] Ticks next_birth() const override {
    return born_ < births_.size() ? scale_.ticks(births_[born_].nanoseconds * ns) : end_of_time;
  }
  Packet bear() override {
    const Birth& birth = births_[born_];
    Packet packet{.id = born_,
                  .source = birth.source,
                  .cpu = birth.cpu,
                  .birth = next_birth(),
                  .destinations = {birth.destinations.begin(), birth.destinations.end()}};
    ++born_;
    return packet;
  }
  [[nodiscard]] bool done() const override { return false; }
  void looped(const Packet& /*packet*/, std::uint64_t /*loops*/, bool /*at_master*/) override {}
  void delivered(const Packet& packet, const Address& destination, Ticks last_bit, Ticks /*far_wait*/) override {
    copies_[{packet.id, destination.slave, destination.unit}].push_back(
        format_number(scale_.seconds(last_bit) / ns, 9));
  }
  void ended(const Packet& /*packet*/, Ticks /*time*/) override { ++ended_; }

  /// A word per destination: the times of its copies, or "lost".
  std::string outcome() {
    std::vector<std::string> words;
    for (MessageId id = 0; id < births_.size(); ++id) {
      for (const auto& [slave, unit] : births_[id].destinations) {
        const auto& times = copies_[{id, slave, unit}];
        words.push_back(times.empty() ? "lost" : fmt::format("{}", fmt::join(times, "+")));
      }
    }
    return ended_ == births_.size() ? fmt::format("{}", fmt::join(words, " ")) : "a packet never ended";
  }

 private:
  std::vector<Birth> births_;
  TickScale scale_;
  MessageId born_ = 0;
  std::size_t ended_ = 0;
  std::map<std::tuple<MessageId, int, int>, std::vector<std::string>> copies_;
};

/// Three slaves of four units, on which a packet lasts 50 ns.
std::string outcome(Values values, const std::vector<Birth>& births) {
  values.insert({{"slaves", 3.0}, {"units", 4.0}, {"packet_size", 250.0}, {"remote_share", 0.5}});
  const auto parameters = filled_in<Parameters>(values);
  const Platform built = platform(parameters);
  const Workspace here;
  const Path file = here.write("p.xml", simgrid_xml(built));
  return in_worker([&] {
    Engine engine(file);
    Script script(births, Machine::scale_of(parameters));
    Machine(parameters, fabric(parameters, built), parameters.slaves, Reach::destinations, script).run(engine);
    return script.outcome();
  });
}

}  // namespace

TEST_CASE("colliding packets take the times worked out by hand") {
  const std::vector<Birth> three{{0, {0, 0}, {{0, 3}}}, {0.4, {0, 1}, {{0, 3}}}, {1.5, {0, 2}, {{0, 0}}}};
  CHECK(outcome({}, {three[0], three[1]}) == "52 54.4");
  CHECK(outcome({}, three) == "52 54.4 57.5");
  CHECK(outcome({{"contention", "output"}}, three) == "52 54.4 53.5");
  CHECK(outcome({{"max_loops", 1.0}}, three) == "52 54.4 lost");
  CHECK(outcome({{"max_loops", 0.0}}, three) == "52 lost lost");
  // With a shorter loop the youngest comes round first.
  CHECK(outcome({{"loop_delay", 0.7 * ns}}, three) == "52 56.6 54.2");
  // The second takes the line of 1.7 ns. The third needs only that of 0.5 ns, and so passes first.
  CHECK(outcome({{"delay_lines", std::vector{0.5 * ns, 1.7 * ns, 3 * ns}}}, three) == "52 57.1 54");
  // At one instant the older wins, and a tuning that ends then has ended.
  CHECK(outcome({}, {{0, {0, 0}, {{0, 3}}}, {0, {0, 1}, {{0, 3}}}, {2, {0, 2}, {{0, 3}}}}) == "52 54 56");
}

TEST_CASE("a multicast packet waits until all its outputs are free") {
  CHECK(outcome({{"contention", "output"}},
                {{0, {0, 0}, {{0, 3}}}, {1, {0, 1}, {{0, 2}, {0, 3}, {1, 0}, {1, 1}, {2, 0}}}}) == "52 55 55 59 59 59");
}

TEST_CASE("a packet to the master waits for a wavelength") {
  const std::vector<Birth> two{{0, {0, 0}, {{1, 0}}}, {5, {0, 1}, {{2, 0}}}};
  CHECK(outcome({{"fibre_delay", 10 * ns}}, two) == "96 101");
  CHECK(outcome({{"wavelengths", 1.0}}, two) == "56 107");
}

TEST_CASE("a unit visits its CPUs in turn") {
  CHECK(outcome(
            {},
            {{0, {0, 0}, {{0, 1}}, 2}, {1, {0, 0}, {{0, 1}}, 2}, {2, {0, 0}, {{0, 1}}, 0}, {3, {0, 0}, {{0, 1}}, 4}}) ==
        "52 202 152 102");
}

TEST_CASE("every destination gets one copy, or is lost to the limit on loops") {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    Random random(seed);
    std::vector<Birth> births;
    for (double now = 0; births.size() < 300; now += random.below(8)) {
      const auto address = [&] { return Address{random.below<std::uint16_t>(3), random.below<std::uint16_t>(4)}; };
      births.push_back({now, address(), {address()}});
      while (random.chance(0.5))
        if (const Address more = address(); std::ranges::count(births.back().destinations, more) == 0)
          births.back().destinations.push_back(more);
    }
    Values values{{"contention", seed % 2 == 0 ? "switch" : "output"}};
    if (seed % 4 < 2) values["max_loops"] = 3.0;
    const std::string copies = outcome(values, births);
    CHECK_THAT(copies, !has("+") && !has("never") && !has("worker"));
    CHECK((copies.find("lost") != std::string::npos) == values.contains("max_loops"));
  }
}

TEST_CASE("skipping the tries that must fail changes no packet's time") {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const Ticks loop = 1 + random.below(9);
    const auto max_loops = random.chance(0.5) ? std::optional<std::size_t>{random.below(5U)} : std::nullopt;
    std::vector<Port> ports{Port(4), Port(4), Port(4, 2, 15)};
    std::vector<std::pair<Ticks, Needs>> packets;
    for (Ticks now = 0; packets.size() < 100; now += random.below(7)) {
      packets.emplace_back(now, Needs{random.below<std::uint16_t>(3)});
      if (packets.back().second[0] < 2 && random.chance(0.3)) packets.back().second.push_back(2);
    }
    const auto ends_in = [&](const auto& make_switch) {
      std::map<Slot, std::tuple<Ticks, std::uint64_t, bool>> ends;
      const auto node = make_switch(ports, {{loop},
                                            max_loops,
                                            [&](Slot slot, Needs& needs) { needs = packets[slot].second; },
                                            [&](const Switch::Passage& passage) {
                                              ends[passage.packet] = {passage.end, passage.loops, passage.lost};
                                            }});
      for (Slot slot = 0; slot < packets.size(); ++slot) node->expect(packets[slot].first, slot, slot);
      node->control([turn = std::optional(end_of_time)]() mutable { return std::exchange(turn, {}); });
      REQUIRE(ends.size() == packets.size());
      return ends;
    };
    REQUIRE(ends_in(one_line_switch) == ends_in(plain_switch));
  }
}

}  // namespace weft::optical_switch
