#include "benchmarks/stock_simgrid.hpp"

#include <simgrid/s4u.hpp>

#include "core/random.hpp"
#include "sim/engine.hpp"

namespace weft {

namespace s4u = simgrid::s4u;

std::string stock_fat_tree() {
  return R"(<?xml version='1.0'?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1"><zone id="z" routing="Full">
<cluster id="tree" prefix="n" suffix="" radical="0-1023" speed="1Gf" bw="500MBps" lat="10ns"
topology="FAT_TREE" topo_parameters="3;8,8,16;1,8,8;1,1,1"/></zone></platform>)";
}

Cost sendto_cost(const std::string& platform, PerSecond rate_per_host, std::size_t messages) {
  const ScratchFolder scratch;
  write_file(scratch / "platform.xml", platform);
  return measure([&] {
    Engine engine(scratch / "platform.xml");
    const auto hosts = s4u::Engine::get_instance()->get_all_hosts();
    Random random(1);
    std::size_t sent = 0;
    for (std::size_t from = 0; from < hosts.size(); ++from) {
      engine.spawn(hosts[from]->get_name(), [&, from] {
        while (sent < messages) {
          ++sent;
          s4u::this_actor::sleep_for(random.exponential(1 / rate_per_host));
          s4u::Comm::sendto(hosts[from], hosts[random.below_except(hosts.size(), from)], 8192);
        }
      });
    }
    return timed([&] {
      engine.run();
      return static_cast<double>(sent);
    });
  });
}

Cost flows_cost(const std::string& platform, const MessageList& flows) {
  const ScratchFolder scratch;
  write_file(scratch / "platform.xml", platform);
  const auto host = [](Rank rank) { return s4u::Host::by_name("n" + std::to_string(rank)); };
  return measure(
      [&] {
        Engine engine(scratch / "platform.xml");
        engine.spawn("n0", [&] {
          std::vector<s4u::CommPtr> running;
          for (const auto& [time, size, from, to, number] : flows.entries) {
            s4u::this_actor::sleep_until(time);
            running.push_back(s4u::Comm::sendto_async(host(from), host(to), static_cast<std::uint64_t>(size)));
          }
          for (const s4u::CommPtr& each : running) each->wait();
        });
        return timed([&] {
          engine.run();
          return static_cast<double>(flows.entries.size());
        });
      },
      1);
}

Cost sleep_cost(std::size_t sleeps) {
  const ScratchFolder scratch;
  write_file(scratch / "platform.xml", stock_fat_tree());
  return measure([&] {
    Engine engine(scratch / "platform.xml");
    engine.spawn("n0", [&] {
      for (std::size_t i = 0; i < sleeps; ++i) s4u::this_actor::sleep_for(1e-6);
    });
    return timed([&] {
      engine.run();
      return static_cast<double>(sleeps);
    });
  });
}

}  // namespace weft
