// A topology, a routing and a workload that weft does not ship, each made of its interface alone.
#include <cstdint>

#include "platforms/platform.hpp"
#include "platforms/topology.hpp"
#include "platforms/wiring.hpp"
#include "sim/messages/driver.hpp"
#include "tests/sim/switching.hpp"
#include "tests/support.hpp"

namespace weft {
namespace {

constexpr Seconds ms = 1e-3;

/// Two hosts, with two ways between them that each pass a switch. A link carries 1,000 B in 1 ms and delays them by 2.
class Diamond : public Topology {
 public:
  [[nodiscard]] Platform platform() const override {
    Platform result;
    const std::array hosts{result.add_host("a"), result.add_host("b")};
    for (const std::string name : {"left", "right"}) {
      const VertexId middle = result.add_router(name);
      for (const VertexId host : hosts)
        result.join(host, middle, result.add_link({name + result.graph[host].name, 1e6, 2 * ms}));
    }
    return result;
  }
};

/// Out of a host by any port, or by the first alone, and from a switch straight to the destination.
class AnyWay : public Routing {
 public:
  AnyWay(std::shared_ptr<const Wiring> wiring, bool is_fixed) : wiring_(std::move(wiring)), is_fixed_(is_fixed) {}

  void add_ways(const Header& header, Ways& ways) const override {
    const SwitchId goal = wiring_->host_of(header.to);
    if (wiring_->place_of(header) == goal) return;
    for (const auto& connection : wiring_->outputs(wiring_->place_of(header)))
      if (header.hops == 0 || connection.to == goal) ways.push_back({connection.channel});
    if (is_fixed_) ways.resize(1);
  }
  [[nodiscard]] std::size_t most_hops() const override { return 2; }
  [[nodiscard]] Choice choice() const override { return is_fixed_ ? Choice::by_chance : Choice::by_room; }

 private:
  std::shared_ptr<const Wiring> wiring_;
  bool is_fixed_;
};

Fabric diamond(bool has_fixed_routes) {
  Fabric fabric = Diamond().wire(Diamond().platform());
  fabric.routing = std::make_shared<AnyWay>(fabric.wiring, has_fixed_routes);
  return fabric;
}

/// Sends the first messages at once. Each that arrives is answered 5 ms later at twice its size, until all are sent.
class Echo : public Workload {
 public:
  Echo(const std::vector<Message>& first, std::size_t answers) : answers_(answers) {
    for (const Message& message : first) due_.emplace_back(0, message);
  }

  [[nodiscard]] Seconds time_to_next() const override {
    return due_.empty() ? infinity : std::max(0.0, due_.front().first - now);
  }
  std::optional<Message> bear(MessageId id) override {
    Message message = due_.front().second;
    due_.erase(due_.begin());
    message.id = id;
    return message;
  }
  [[nodiscard]] bool waits_for_deliveries() const override { return true; }
  void advance_to(Seconds time) override { now = time; }
  void delivered(const Message& message) override {
    arrivals.push_back(std::round(now / ms));
    if (arrivals.size() <= answers_)
      due_.emplace_back(now + 5 * ms, Message{0, message.to, message.from, 2 * message.size});
  }

  Seconds now = 0;
  std::vector<double> arrivals;  ///< In milliseconds.

 private:
  std::size_t answers_;
  std::vector<std::pair<Seconds, Message>> due_;
};

class Unobserved : public MessageObserver {
  void born(const Message& /*message*/, Seconds /*gap*/, Ticks /*now*/) override {}
  void delivered(const Delivery& /*delivery*/) override {}
  [[nodiscard]] std::uint64_t under_way() const override { return 0; }
  [[nodiscard]] bool done() const override { return false; }
};

std::vector<double> arrivals(Rule rule, const Fabric& fabric, const std::vector<Message>& first, std::size_t answers) {
  Timing timing = Timing::of(fabric, 1000, 1, 100);
  timing.defers_flight = rule == wormhole || rule == flit_by_flit;
  const auto switching = rule(timing);
  Echo workload(first, answers);
  Unobserved observer;
  MessageDriver driver(workload, *switching, timing, observer);
  while (driver.advance()) continue;
  return workload.arrivals;
}

}  // namespace

TEST_CASE("a workload that waits for deliveries takes the times worked out by hand") {
  const Fabric fabric = diamond(true);
  const std::vector<Message> ping{{0, 0, 1, 1000}};
  for (const Rule rule : {store_and_forward, store_and_forward_limited})
    CHECK(arrivals(rule, fabric, ping, 2) == std::vector<double>{6, 6 + 5 + 8, 19 + 5 + 12});
  // The flits of a worm follow each other through both links.
  for (const Rule rule : {wormhole, flit_by_flit})
    CHECK(arrivals(rule, fabric, ping, 2) == std::vector<double>{6, 6 + 5 + 7, 18 + 5 + 9});
}

TEST_CASE("deliveries come in order of time, though they are known in another") {
  const std::vector<Message> both{{0, 0, 1, 20'000}, {0, 1, 0, 1000}};
  CHECK(arrivals(store_and_forward, diamond(true), both, 0) == std::vector<double>{6, 44});
  CHECK(arrivals(wormhole, diamond(true), both, 0) == std::vector<double>{6, 25});
}

TEST_CASE("the plain rules take the freer of two ways, and the fast paths refuse to choose") {
  const std::vector<Message> two{{0, 0, 1, 1000}, {0, 0, 1, 1000}};
  for (const Rule rule : {store_and_forward_limited, flit_by_flit}) {
    CHECK(arrivals(rule, diamond(true), two, 0) == std::vector<double>{6, 7});
    CHECK(arrivals(rule, diamond(false), two, 0) == std::vector<double>{6, 6});
  }
  CHECK_THROWS_WITH(arrivals(wormhole, diamond(false), two, 0), has("needs an oblivious routing"));
}

}  // namespace weft
