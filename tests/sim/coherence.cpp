#include <algorithm>
#include <cstdint>

#include "platforms/formats.hpp"
#include "platforms/platform.hpp"
#include "sim/coherence/processors.hpp"
#include "tests/support.hpp"

namespace weft::shared_memory {
namespace {

/// Checks every access as it is performed.
class AuditedMachine : public Machine {
 public:
  using Machine::Machine;

  void perform(const Access& access) override {
    require(caches[access.node].find(access.line)->version == last_written_[access.line], "an access saw stale data");
    Machine::perform(access);
    last_written_[access.line] += access.is_write ? 1 : 0;
    const auto nodes = holders(access.line);
    const auto in_state = [&](State state) {
      return std::ranges::count(nodes, state, [&](NodeId node) { return caches[node].find(access.line)->state; });
    };
    require(nodes.size() == 1 || in_state(State::modified) + in_state(State::exclusive) == 0, "a writer is not alone");
    require(in_state(State::owned) <= 1, "a line has two owners");
    if (const auto in_directory = listed(access.line))
      require(std::ranges::includes(*in_directory, nodes), "the directory misses a copy");
  }

  Action snoop(NodeId node, Line line, Event event) override {
    if (event == Event::invalidation && caches[node].find(line) != nullptr && ++wanted_ == forgotten_invalidation)
      return Action::none;
    return Machine::snoop(node, line, event);
  }

  void check_at_rest() {
    for (const auto& [line, version] : last_written_)
      if (const auto in_directory = listed(line))
        require(*in_directory == holders(line), "the directory and the caches differ");
  }

  std::unique_ptr<Protocol> protocol = protocol_for(*this);
  std::uint64_t forgotten_invalidation = 0;

 private:
  static void require(bool holds, const char* fault) {
    if (!holds) throw std::logic_error(fault);
  }

  std::vector<NodeId> holders(Line line) {
    std::vector<NodeId> nodes;
    for (NodeId node = 0; node < caches.size(); ++node)
      if (caches[node].find(line) != nullptr) nodes.push_back(node);
    return nodes;
  }

  [[nodiscard]] std::optional<std::vector<NodeId>> listed(Line line) const {
    auto nodes = protocol->listed(line);
    if (nodes) std::ranges::sort(*nodes);
    return nodes;
  }

  std::unordered_map<Line, Version> last_written_;
  std::uint64_t wanted_ = 0;
};

std::string on_machine(const Parameters& parameters, const std::function<std::string(AuditedMachine&)>& use) {
  const Workspace here;
  Platform built;
  if (parameters.has_fabric())
    built.add_host(clock_host);
  else
    built = platform(parameters);
  const Path file = here.write("p.xml", simgrid_xml(built));
  return in_worker([&] {
    Engine engine(file);
    const Fabric fibres = parameters.has_fabric() ? named_fabric(parameters) : fabric(parameters, built);
    AuditedMachine machine(parameters, fibres, engine);
    try {
      return use(machine);
    } catch (const std::logic_error& fault) {
      // Not left to the worker's standard error, where the address sanitiser warns of a throw on an actor's stack.
      return std::string(fault.what());
    }
  });
}

using Sabotage = std::function<void(AuditedMachine&)>;

/// A few nodes with tiny caches fight over a few lines.
std::string fight(const Values& values, std::uint64_t seed, std::uint64_t accesses, const Sabotage& sabotage = {}) {
  Random random(seed);
  auto parameters = filled_in<Parameters>(values);
  parameters.nodes = 2 + seed % 15;
  parameters.layout = random.chance(0.5) ? Layout::ring : Layout::grid;
  parameters.share = std::pow(10, -3 * random.uniform());
  parameters.bandwidth *= std::pow(10, 1 - 3 * random.uniform());
  parameters.memory_time *= random.below(3);
  parameters.ways = 1 + random.below(2U);
  parameters.cache_size = parameters.line_size * static_cast<double>(parameters.ways * (1 + random.below(2U)));
  if (random.chance(0.3)) parameters.wavelengths = 1;
  const Line lines = 2 + random.below(7U);
  return on_machine(parameters, [&](AuditedMachine& machine) {
    if (sabotage) sabotage(machine);
    std::uint64_t begun = 0;
    std::uint64_t ended = 0;
    const Program program{[&](NodeId node) { return Access{node, random.below(lines), random.chance(0.4)}; },
                          [&](NodeId) { return begun++ < accesses; }};
    run_processors(machine, *machine.protocol, program, random, [&](const Access&, Seconds) { ++ended; });
    machine.check_at_rest();
    return ended == accesses ? "coherent" : "an access never ended";
  });
}

/// Lines of 32 flits cross routers with buffers of one or two, by ways of their own choice.
Values on_routers(const char* protocol, std::uint64_t seed) {
  return {{"protocol", protocol},
          {"detail", seed % 4 == 0 ? "message" : "transaction"},
          {"line_size", 480.0},
          {"fabric.topology.kind", seed % 3 == 0 ? "torus" : "mesh"},
          {"fabric.topology.size", seed % 2 == 0 ? "3x3" : "4x3"},
          {"fabric.routing", seed % 5 == 0 ? "valiant" : "adaptive"},
          {"fabric.switching", "router"},
          {"fabric.link.bandwidth", 1e9},
          {"fabric.flit_size", 16.0},
          {"fabric.buffer_flits", static_cast<double>(1 + seed % 2)}};
}

struct Holder {
  NodeId node;
  State state;
};

/// The microseconds of one access by node 0 to a line whose home is node 2, on a ring of four. A hop takes 3 + 2 µs,
/// a lap 20, a line 4, memory 1 and the cache 0.5. The token passes node 0 at time 0.
double alone_at(const std::string& detail, const std::string& architecture, bool is_write,
                const std::vector<Holder>& holders, const std::string& protocol = "msi") {
  const auto parameters = filled_in<Parameters>({{"protocol", protocol},
                                                 {"architecture", architecture},
                                                 {"detail", detail},
                                                 {"nodes", 4.0},
                                                 {"length", 1600.0},
                                                 {"bandwidth", 1e9},
                                                 {"cache_time", 0.5 * us}});
  const std::string time = on_machine(parameters, [&](AuditedMachine& machine) {
    for (const auto& [node, state] : holders) machine.caches[node].insert({2, state});
    machine.protocol->adopt(2);
    Access access{0, 2, is_write};
    machine.agenda.spawn("n0", [&] { machine.protocol->serve(access); });
    machine.run();
    return format_exact(round_to_digits(access.times.total() / us, 9));
  });
  INFO(time);
  return parse_number(time).value();
}

}  // namespace

TEST_CASE("a million fighting accesses keep every invariant") {
  const char* const architecture = GENERATE("ring-uma", "ring-numa", "mesh-numa");
  for (std::uint64_t seed = 0; seed < 50; ++seed) {
    const char* const protocol = std::array{"msi", "mesi", "moesi", "moesi"}.at(seed % 4);
    CAPTURE(architecture, protocol, seed);
    REQUIRE(fight({{"architecture", architecture}, {"protocol", protocol}}, seed, 20'000) == "coherent");
  }
}

TEST_CASE("fighting accesses keep every invariant when actors pass each message") {
  const char* const architecture = GENERATE("ring-uma", "ring-numa", "mesh-numa");
  for (std::uint64_t seed = 0; seed < 45; ++seed) {
    const char* const protocol = std::array{"msi", "mesi", "moesi", "moesi"}.at(seed % 4);
    CAPTURE(architecture, protocol, seed);
    REQUIRE(fight({{"architecture", architecture}, {"protocol", protocol}, {"detail", "message"}}, seed, 1500) ==
            "coherent");
  }
}

TEST_CASE("fighting accesses keep every invariant on routers with tiny buffers and adaptive routing") {
  const char* const protocol = GENERATE("msi", "mesi", "moesi");
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    CAPTURE(protocol, seed);
    REQUIRE(fight(on_routers(protocol, seed), seed, 3000) == "coherent");
  }
}

TEST_CASE("the tester catches one missing invalidation") {
  const char* const architecture = GENERATE("ring-uma", "ring-numa", "mesh-numa");
  const char* const detail = GENERATE("transaction", "message");
  CHECK_THAT(fight({{"architecture", architecture}, {"detail", detail}}, 3, 20'000,
                   [](AuditedMachine& machine) { machine.forgotten_invalidation = 100; }),
             has("a writer is not alone"));
}

TEST_CASE("the tester catches one wrong row of a table") {
  using Row = CacheTable::Row;
  const auto with_row = [](const char* protocol, Row row) {
    return fight(on_routers(protocol, 1), 1, 3000, [&](AuditedMachine& machine) { machine.cache_rules.with({row}); });
  };
  CHECK_THAT(with_row("msi", {State::shared, Event::invalidation, Action::none, State::shared}), has("not alone"));
  CHECK_THAT(with_row("mesi", {State::exclusive, Event::other_read, Action::none, State::exclusive}), has("not alone"));
  CHECK_THAT(with_row("moesi", {State::modified, Event::other_read, Action::none, State::shared}), has("stale data"));
  CHECK_THAT(fight(on_routers("msi", 1), 1, 3000,
                   [](AuditedMachine& machine) {
                     machine.home_rules.with(
                         {{HomeState::shared, HomeEvent::upgrade, HomeAction::none, HomeState::exclusive}});
                   }),
             has("not alone"));
}

TEST_CASE("the states E and O save the times worked out by hand") {
  const std::string detail = GENERATE("transaction", "message");
  for (const char* architecture : {"ring-uma", "ring-numa", "mesh-numa"})
    CHECK(alone_at(detail, architecture, true, {{0, State::exclusive}}, "mesi") == 0.5);
  // The home asks the owner, which has nothing to write back.
  CHECK(alone_at(detail, "mesh-numa", false, {{1, State::exclusive}}, "mesi") == 0.5 + 10 + (5 + 5) + 1 + (10 + 4));
  // The owner sends its line straight to the reader.
  CHECK(alone_at(detail, "mesh-numa", false, {{1, State::modified}}, "moesi") == 0.5 + 10 + 5 + (5 + 4));
  CHECK(alone_at(detail, "mesh-numa", true, {{1, State::owned}, {3, State::shared}}, "moesi") ==
        0.5 + 10 + (5 + 5) + 5 + (5 + 4));
  CHECK(alone_at(detail, "ring-numa", false, {{3, State::modified}}, "moesi") == 20 + 20 + (15 + 20) + (5 + 4));
}

TEST_CASE("each transaction alone takes the time worked out by hand") {
  const std::string detail = GENERATE("transaction", "message");
  CAPTURE(detail);
  const auto alone = [&](const char* architecture, bool is_write, const std::vector<Holder>& holders) {
    return alone_at(detail, architecture, is_write, holders);
  };
  constexpr State clean = State::shared;
  constexpr State dirty = State::modified;
  for (const char* architecture : {"ring-uma", "ring-numa", "mesh-numa"}) {
    CHECK(alone(architecture, false, {{0, clean}}) == 0.5);
    CHECK(alone(architecture, true, {{0, dirty}}) == 0.5);
  }
  // On the rings the token comes at 20 µs. It is missed while memory is read, so a write's three laps start with its
  // next.
  CHECK(alone("ring-uma", false, {}) == 20 + 20 + 1);
  CHECK(alone("ring-uma", true, {}) == 20 + 20 + 1);
  CHECK(alone("ring-uma", true, {{0, clean}}) == 20 + 60);
  CHECK(alone("ring-uma", true, {{1, clean}}) == 20 + 20 + 20 + 60);
  CHECK(alone("ring-uma", false, {{1, dirty}}) == 20 + 20 + (5 + 20 + 15 + 4) + 1);
  CHECK(alone("ring-uma", true, {{1, dirty}}) == 20 + 20 + 40 + 20 + 60);
  CHECK(alone("ring-numa", false, {}) == 20 + 20 + 10 + 1 + (10 + 4));
  CHECK(alone("ring-numa", true, {{0, clean}, {1, clean}}) == 20 + 60);
  CHECK(alone("ring-numa", true, {{1, clean}}) == 20 + 20 + 20 + 20 + 60);
  CHECK(alone("ring-numa", false, {{3, dirty}}) == 20 + 20 + (15 + 20 + 15 + 4) + 1 + (10 + 4));
  CHECK(alone("mesh-numa", false, {{1, clean}}) == 0.5 + 10 + 1 + (10 + 4));
  CHECK(alone("mesh-numa", true, {{0, clean}}) == 0.5 + 10 + 10);
  CHECK(alone("mesh-numa", true, {{0, clean}, {1, clean}, {2, clean}}) == 0.5 + 10 + (5 + 5) + 10);
  CHECK(alone("mesh-numa", true, {{3, clean}}) == 0.5 + 10 + (5 + 5) + 1 + (10 + 4));
  CHECK(alone("mesh-numa", false, {{1, dirty}}) == 0.5 + 10 + (5 + 5 + 4) + 1 + (10 + 4));
  CHECK(alone("mesh-numa", true, {{2, dirty}}) == 0.5 + 10 + 1 + (10 + 4));
}

TEST_CASE("a line waits for a wavelength") {
  const auto parameters =
      filled_in<Parameters>({{"nodes", 4.0}, {"length", 1600.0}, {"bandwidth", 1e9}, {"wavelengths", 2.0}});
  const auto send_three = [](AuditedMachine& machine) {
    std::string arrivals;
    for (int i = 0; i < 3; ++i)
      machine.fibres.send_line(
          0, 2, [&] { arrivals += format_quantity(machine.agenda.now().seconds(), Unit::seconds) + ";"; });
    machine.agenda.spawn("n0", [] {});
    machine.run();
    return arrivals;
  };
  CHECK(on_machine(parameters, send_three) == "14 µs;14 µs;18 µs;");
}

}  // namespace weft::shared_memory
