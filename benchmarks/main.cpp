#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <string_view>
#include <vector>

#include <fmt/format.h>

#include "benchmarks/measure.hpp"
#include "benchmarks/stock_simgrid.hpp"
#include "core/random.hpp"
#include "workloads/availability_log.hpp"
#include "workloads/ranks/list_files.hpp"

namespace weft {
namespace {

Cost show(std::string_view what, const Cost& cost) {
  fmt::print("  {:<62}{:>12.1f} /s{:>8.2f} s{:>7.0f} MB\n", what, cost.rate(), cost.time, cost.memory / 1e6);
  return cost;
}

void show_ratio(std::string_view what, double ratio) { fmt::print("  {:<62}{:>12.2f} ×\n", what, ratio); }

Cost point(std::string_view system, std::string_view parameters, double samples, int rounds = 3) {
  return simulation_cost(
      fmt::format("system: {}\nparameters: {{{}}}\nrun: {{samples: {}}}", system, parameters, samples), rounds);
}

void wormhole() {
  const auto at = [](std::string_view parameters, double samples, int rounds = 3) {
    return point("wormhole-clusters", parameters, samples, rounds);
  };
  const Cost fast = show("messages, fast path, 1,024 nodes at 600 /s", at("rate: 600", 2e6));
  const Cost flits = show("messages, flit by flit", at("rate: 600, detail: flit", 1e5));
  const Cost stock = show("messages, Comm::sendto on SimGrid's fat tree", sendto_cost(stock_fat_tree(), 600, 100'000));
  show_ratio("fast path over flit by flit", fast.rate() / flits.rate());
  show_ratio("fast path over Comm::sendto", fast.rate() / stock.rate());
  const Cost longer = show("messages, ten times the samples", at("rate: 600", 2e7, 1));
  show_ratio("its time", longer.time / fast.time);
  show_ratio("its memory", longer.memory / fast.memory);
  show("messages, 50 times past saturation", at("rate: 46550", 2e6, 1));
  show("messages, 16,384 nodes", at("levels: 4, rate: 30", 2e6, 1));
}

void multicore() {
  const Cost worms = show("messages, wormhole, 1,024 nodes at 600 /s", point("wormhole-clusters", "rate: 600", 2e6));
  const Cost packets = show("messages, store-and-forward, the same trees and rate",
                            point("multicore-clusters", "clusters: 32, rate: 600", 2e6));
  show_ratio("store-and-forward over wormhole", packets.rate() / worms.rate());
  show("messages, buffers of 2 packets",
       point("multicore-clusters", "clusters: 32, rate: 600, buffer_packets: 2", 1e6));
}

void shared_memory() {
  const Count accesses = [](const Estimates& estimates) {
    return static_cast<double>(estimates.metrics.at("mips").samples) + estimates.details.back().value;
  };
  const auto at = [&](const std::string& parameters) {
    return simulation_cost("system: shared-memory\nparameters: {" + parameters + "}", 1, accesses);
  };
  for (const std::string architecture : {"ring-uma", "mesh-numa"}) {
    const Cost rare =
        show("accesses, " + architecture + ", share 1e-6", at("share: 1e-6, architecture: " + architecture));
    const Cost frequent =
        show("accesses, " + architecture + ", share 1e-2", at("share: 1e-2, architecture: " + architecture));
    show_ratio("share 1e-6 over 1e-2", rare.rate() / frequent.rate());
    show("accesses, " + architecture + ", 64 nodes to 1%", at("nodes: 64, architecture: " + architecture));
  }
}

void coherence() {
  const std::string mesh =
      "topology: {kind: mesh, size: 8x8}, link: {bandwidth: 16 GB/s, latency: 1 ns}, "
      "switching: router, flit_size: 16";
  const Count messages = [](const Estimates& estimates) {
    const Estimate& each = estimates.metrics.at("messages");
    const auto warm_up = std::ranges::find(estimates.details, "warm-up", &Detail::item);
    return each.interval.value().value * (static_cast<double>(each.samples) + warm_up->value);
  };
  // Each load keeps the links as busy as the protocol does, with its mean of 2 flits in a packet.
  for (const auto& [hit_ratio, accesses, load] : {std::tuple{0.95, 2e6, 0.032}, {0.5, 2e5, 0.047}}) {
    const Cost coherent = show(
        fmt::format("packets of a directory on an 8×8 mesh, hit ratio {}", hit_ratio),
        simulation_cost(
            fmt::format("system: shared-memory\nparameters: {{fabric: {{{}, virtual_channels: 2}}, cache_size: 4 KiB, "
                        "line_size: 64, control_size: 16, cache_time: 1 ns, memory_time: 40 ns, "
                        "instruction_time: 0.5 ns, share: 0.3, hit_ratio: {}}}\nrun: {{samples: {}}}",
                        mesh, hit_ratio, accesses),
            3, messages));
    const Cost open =
        show("packets of open-loop traffic",
             point("network", fmt::format("{}, virtual_channels: 6, message_size: 32, load: {}", mesh, load), 7e5));
    show_ratio("time per packet, coherence over open loop", open.rate() / coherent.rate());
  }
}

void optical() {
  const Cost sleeps = show("sleeps of a bare SimGrid actor", sleep_cost(1'000'000));
  const std::string full = "contention: output, remote_share: 0.1";
  const Cost packets = show("packets, 38,400 CPUs, 10% remote", point("optical-switch", full, 2e6));
  const Cost looping = show("packets, the same with loops a thousand times shorter",
                            point("optical-switch", full + ", loop_delay: 2 ps", 2e6));
  show_ratio("packets over sleeps", packets.rate() / sleeps.rate());
  show_ratio("the same with short loops", looping.rate() / sleeps.rate());
  show("packets, one shared switch at 96% load", point("optical-switch", "", 2e6));
}

/// Stands in for the Skype trace where that is absent, with as many machines and sessions.
std::string generated_trace() {
  Random random(1);
  std::string text;
  for (int machine = 0; machine < 2081; ++machine) {
    Seconds time = 0;
    text += fmt::format("m{} 14", machine);
    for (int i = 0; i < 28; ++i)
      text += fmt::format(" {:.0f}", time += random.exponential(i % 2 == 0 ? 110'000 : 55'000));
    text += '\n';
  }
  return text;
}

void table() {
  const ScratchFolder scratch;
  const Path skype = WEFT_DATA "/churn/skype.avt";
  write_file(scratch / "1.avt", exists(skype) ? read_file(skype) : generated_trace());
  const AvailabilityLog log = read_availability(scratch / "1.avt", 1);
  std::string longer;
  for (int lap = 0; lap < 10; ++lap)
    for (const Session& session : log.sessions)
      longer +=
          fmt::format("m{} 1 {} {}\n", longer.size(), session.start + lap * log.span, session.end + lap * log.span);
  write_file(scratch / "10.avt", longer);
  const auto sweep = [&](const char* name) {
    return command_cost("run",
                        fmt::format("system: dynamic-table\nparameters: {{churn: trace, trace: {}}}\nsweep: "
                                    "{{fraction: {{from: 0.81, to: 1, points: 20}}}}",
                                    (scratch / name).string()),
                        20);
  };
  const Cost once =
      show(exists(skype) ? "points, the Skype trace" : "points, a generated trace of Skype's size", sweep("1.avt"));
  show_ratio("time of ten times the trace", show("points, ten times as long", sweep("10.avt")).time / once.time);
}

void network() {
  const ScratchFolder scratch;
  write_file(scratch / "fat-tree-1024.xml", stock_fat_tree());
  std::vector<std::pair<Path, PerSecond>> loads{{scratch / "fat-tree-1024.xml", 600}};
  for (const auto& [name, rate] :
       {std::pair{"cluster_fat_tree.xml", 5000}, {"cluster_dragonfly.xml", 200}, {"g5k.xml", 50}})
    if (const Path file = WEFT_DATA / Path("platforms") / name; exists(file)) loads.emplace_back(file, rate);
  for (const auto& [file, rate] : loads) {
    const std::string name = file.stem().string();
    const Cost ours = show(
        "messages, " + name,
        simulation_cost(fmt::format("system: network\nplatform: {}\nparameters: {{rate: {}}}\nrun: {{samples: 2e6}}",
                                    file.string(), rate)));
    const Cost stock = show("messages, Comm::sendto on " + name, sendto_cost(read_file(file), rate, 100'000));
    show_ratio("network over Comm::sendto", ours.rate() / stock.rate());
  }
}

void router() {
  const auto at = [](const std::string& parameters, double samples) {
    return point("network", "switching: router, message_size: 2 KiB, traffic.to_self: true, " + parameters, samples, 2);
  };
  const std::string mesh = "topology.kind: mesh, virtual_channels: 4, buffer_flits: 4, ";
  const Cost fast = show("packets, 8x8 mesh at 0.19", at(mesh + "load: 0.19", 5e5));
  show_ratio("over the plain twin",
             fast.rate() / show("packets, the plain twin", at(mesh + "load: 0.19, detail: plain", 2e4)).rate());
  show("packets, 4-ary 5-tree at 0.2",
       at("topology: {kind: fat-tree, levels: 5, pods: 4}, routing: ecmp, virtual_channels: 2, load: 0.2", 3e5));
  show("packets, 64x64 mesh at 0.03", at(mesh + "topology.size: 64x64, load: 0.03", 5e4));
  // The same few routers are busy in both.
  const ScratchFolder scratch;
  write_file(scratch / "pair.csv", "from,to,weight\n0,3,1\n");
  const auto pair_on = [&](const char* size) {
    return at(fmt::format("{}topology.size: {}, load: 0.3, traffic.pattern: matrix, traffic.file: {}", mesh, size,
                          (scratch / "pair.csv").string()),
              5e5);
  };
  const Cost small = show("packets, one pair of hosts on an 8x8 mesh", pair_on("8x8"));
  show_ratio("time with 4,032 more idle routers",
             small.rate() / show("packets, the same on a 64x64 mesh", pair_on("64x64")).rate());
}

void cut_through() {
  const auto at = [](const std::string& parameters, double samples, int rounds = 2) {
    return point("network", "link.latency: 50 ns, message_size: 4 KiB, load: 0.3, " + parameters, samples, rounds);
  };
  const std::string tree = "topology: {kind: fat-tree, ports: 16, levels: 3}, ";
  const std::string packets = "switching: cut-through, buffer_size: enough";
  const Cost whole = show("packets, store-and-forward, 1,024 hosts", at(tree + "switching: store-and-forward", 2e6));
  show_ratio("time per hop under cut-through",
             whole.rate() / show("packets, cut-through", at(tree + packets, 2e6)).rate());
  Cost large =
      simulation_cost("system: network\nparameters: {" + tree + packets +
                          ", routing: ecmp, link: {bandwidth: 100 Gb/s, latency: 1 us}, "
                          "message_size: 2 MB, traffic.pattern: random-permutation, load: 0.3}\nrun: {samples: 1000}",
                      1);
  large.count *= std::ceil(2e6 / 4096);
  show("packets, a permutation of 2 MB messages", large);

  const auto dragonfly = [&](int size) {
    return fmt::format(
        "topology: {{kind: dragonfly, hosts_per_switch: {0}, switches_per_group: {1}, global_links: {0}}}, "
        "failures.links: 1%, global_link.latency: 500 ns, routing: ugal, {2}",
        size, 2 * size, packets);
  };
  const Cost small = show("packets, a dragonfly of 1,056 hosts, 1% failed, ugal", at(dragonfly(4), 2e6));
  show_ratio("time per packet at that size",
             small.rate() / show("packets, the same with 114,582 hosts", at(dragonfly(13), 3e6, 1)).rate());
  show("a prediction for it, from the start",
       command_cost("predict", "system: network\nparameters: {load: 0.3, " + dragonfly(13) + "}", 1));
}

/// Each host sends one message of 2 MB. Every point is run twice.
void ethernet() {
  const auto permutation = [](int ports, const std::string& transport) {
    const ScratchFolder scratch;
    const int hosts = ports * ports * ports / 4;
    std::string rows;
    for (int host = 0; host < hosts; ++host) rows += fmt::format("0,{},{},2000000\n", host, (host * 197 + 131) % hosts);
    write_file(scratch / "flows.csv", rows);
    return simulation_cost(
        fmt::format(
            "system: network\nparameters: {{topology: {{kind: fat-tree, levels: 3, ports: {}}}, link: {{bandwidth: "
            "100 Gb/s, latency: 1 us}}, switching: ethernet, {}, workload: messages, file: {}}}\nrun: {{samples: 2}}",
            ports, transport, (scratch / "flows.csv").string()),
        1, [=](const Estimates&) { return 2 * hosts * std::ceil(2e6 / 4096); });
  };
  for (const std::string transport : {"transport: nscc, routing: spray", "transport: dcqcn, routing: ecmp"}) {
    const Cost few = show("data packets, 1,024 hosts, " + transport, permutation(16, transport));
    show_ratio("time per packet on 8,192",
               few.rate() / show("the same on 8,192 hosts", permutation(32, transport)).rate());
  }
}

Cost work_cost(const std::string& parameters, int rounds) {
  return simulation_cost(
      "system: network\nparameters: {switching: flow, " + parameters + "}", rounds,
      [](const Estimates& estimates) { return static_cast<double>(estimates.metrics.at("latency").samples); });
}

void collectives() {
  for (const std::string routing : {"minimal", "spray"}) {
    const auto keys = [&](const std::string& tree) {
      return fmt::format(
          "workload: collective, collective: {{algorithm: halving-doubling, size: 1 GB}}, routing: {}, "
          "link: {{bandwidth: 400 Gb/s, latency: 500 ns}}, topology: {{kind: fat-tree, levels: 3, {}}}",
          routing, tree);
    };
    const std::string small = keys("ports: 16");
    const std::string large = keys("ports: 64, pods: 16");
    const Cost few = show("messages, all-reduce over 1,024 hosts, " + routing, work_cost(small, 7));
    show_ratio("its time over 16,384", show("messages, over 16,384 hosts", work_cost(large, 7)).time / few.time);
    const auto whole = [](const std::string& parameters) {
      return command_cost("run", "system: network\nparameters: {switching: flow, " + parameters + "}", 1);
    };
    const Cost command = show("the whole command over 1,024 hosts", whole(small));
    show_ratio("its time over 16,384", show("the whole command over 16,384 hosts", whole(large)).time / command.time);
  }
}

/// Whole commands, by wall time.
void training() {
  const auto step = [](int servers) {
    return command_cost(
        "run",
        fmt::format("system: network\nparameters: {{servers: {}, server.gpus: 8, topology.kind: rails, "
                    "link.latency: 500 ns, workload: training, transformer: {{layers: 80, hidden: 8192, "
                    "heads: 64}}, training: {{tensor: 8, pipeline: 8, batch: {}}}}}",
                    servers, 8 * servers),
        1);
  };
  const Cost few = show("steps of training on 1,024 GPUs", step(128));
  show_ratio("its time on 16,384", show("steps on 16,384 GPUs", step(2048)).time / few.time);
}

void servers() {
  const auto curve = [](int count) {
    return command_cost("run",
                        fmt::format("system: network\nparameters: {{servers: {}, server.gpus: 8, topology.kind: rails, "
                                    "link.latency: 500 ns, workload: collective, collective.algorithm: nccl}}\n"
                                    "sweep: {{collective.size: {{from: 16 B, to: 16 GiB, points: 31, scale: log}}}}",
                                    count),
                        31);
  };
  const Cost few = show("sizes, all-reduce by nccl on 1,024 GPUs", curve(128));
  show_ratio("its time on 16,384", show("sizes, on 16,384 GPUs", curve(2048)).time / few.time);
}

void flows() {
  const ScratchFolder scratch;
  write_file(scratch / "tree.xml", stock_fat_tree());
  // Flows of 0.1 to 10 MB, which offer each host's link of 500 MB/s a load of 30%.
  Random random(1);
  std::string rows;
  Seconds time = 0;
  for (int flow = 0; flow < 20'000; ++flow) {
    const int from = random.below(1024);
    rows += fmt::format("{},{},{},{}\n", time += random.exponential(5.05e6 / (0.3 * 5e8 * 1024)), from,
                        random.below_except(1024, from), 100'000 * (1 + random.below(100)));
  }
  write_file(scratch / "flows.csv", rows);
  const Cost ours = show("flows, at random on SimGrid's fat tree of 1,024 hosts",
                         work_cost(fmt::format("workload: messages, switch_delay: 0, platform: {}, file: {}",
                                               (scratch / "tree.xml").string(), (scratch / "flows.csv").string()),
                                   2));
  const Cost stock =
      show("flows, the same by Comm::sendto",
           flows_cost(stock_fat_tree(),
                      read_message_list(filled_in<ListSettings>({{"file", (scratch / "flows.csv").string()}}), {})));
  show_ratio("flow over Comm::sendto", ours.rate() / stock.rate());
}

void schedule() {
  constexpr int ranks = 1000;
  constexpr int steps = 5000;
  const ScratchFolder scratch;
  // As in Schedgen's schedules, every receive is posted at the start.
  std::ofstream file(scratch / "ring.goal");
  file << "num_ranks " << ranks << '\n';
  for (int rank = 0; rank < ranks; ++rank) {
    file << "rank " << rank << " {\n";
    for (int step = 0; step < steps; ++step)
      file << fmt::format("s{0}: send 4096b to {1} tag 0\nr{0}: recv 4096b from {2} tag 0\n{3}", step,
                          (rank + 1) % ranks, (rank + ranks - 1) % ranks,
                          step > 0 ? fmt::format("s{} requires r{}\n", step, step - 1) : "");
    file << "}\n";
  }
  file.close();
  Cost cost = work_cost(
      "topology: {kind: fat-tree, ports: 16, levels: 3}, workload: schedule, file: " + (scratch / "ring.goal").string(),
      1);
  cost.count = 2.0 * ranks * steps;
  show("operations, a schedule of ten million, read and run", cost);
  fmt::print("  {:<62}{:>12.1f} B\n", "memory for each", cost.memory / cost.count);
}

/// A ring of non-blocking calls, as the recorder writes it.
void recording() {
  constexpr int ranks = 128;
  constexpr int steps = 26'042;
  const ScratchFolder scratch;
  for (int rank = 0; rank < ranks; ++rank) {
    std::ofstream file(scratch / fmt::format("rank-{}.calls", rank));
    file << fmt::format("weft-recording 1 {0} {1}\n0 communicator 0 0 {1} 1\n", rank, ranks);
    for (int step = 0; step < steps; ++step)
      file << fmt::format("900 start 1 recv 0 {} 0\n50 start 2 send 0 {} 0 4096\n700 wait 1\n0 wait 2\n",
                          (rank + ranks - 1) % ranks, (rank + 1) % ranks);
    file << "0 end\n";
  }
  Cost cost =
      work_cost("topology: {kind: fat-tree, ports: 16}, workload: mpi-trace, file: " + scratch.path().string(), 1);
  cost.count = 3.0 * ranks * steps;
  show("calls, a recording of ten million, read and run", cost);
  fmt::print("  {:<62}{:>12.1f} B\n", "memory for each", cost.memory / cost.count);
}

void campaigns() {
  const auto sweep = [](const char* command, const char* system, double points, double samples, int jobs) {
    return command_cost(
        command,
        fmt::format("system: {}\nsweep: {{rate: {{from: 100, to: 700, points: {}}}}}\nrun: {{samples: {}}}", system,
                    points, samples),
        points, jobs);
  };
  const Cost one = show("points of 1,024 nodes, one job", sweep("run", "wormhole-clusters", 20, 1e6, 1));
  show_ratio("two jobs over one",
             show("points, two jobs", sweep("run", "wormhole-clusters", 20, 1e6, 2)).rate() / one.rate());
  const Cost few = show("points of a queue, 1,000", sweep("run", "queue", 1000, 1e4, 1));
  show_ratio("time of ten times the points",
             show("points, 10,000", sweep("run", "queue", 10'000, 1e4, 1)).time / few.time);
  show("predictions of 10,000 wormhole points", sweep("predict", "wormhole-clusters", 10'000, 2, 1));
  show("a whole run of one point of 65,536 nodes",
       command_cost("run", "system: wormhole-clusters\nparameters: {levels: 5, rate: 8}", 1));
}

/// Curves of ten loads on 1,024 hosts, as whole commands.
void predictions() {
  const auto compare = [](const std::string& what, const std::string& scenario) {
    const Cost simulated = show("points simulated, " + what, command_cost("run", scenario, 10));
    show_ratio("time of predicting them", command_cost("predict", scenario, 10).time / simulated.time);
  };
  compare("wormhole-clusters", "system: wormhole-clusters\nsweep: {rate: {from: 85, to: 850, points: 10}}");
  for (const std::string rule : {"store-and-forward", "wormhole", "cut-through"})
    compare("a fat tree under " + rule,
            "system: network\nparameters: {topology: {kind: fat-tree, levels: 3, ports: 16}, switching: " + rule +
                "}\nsweep: {load: {from: 0.04, to: 0.4, points: 10}}");
}

/// Whole searches, by wall time.
void searches() {
  const auto search = [](const std::string& fabric, const char* precision, int jobs) {
    return command_cost(
        "saturate",
        fmt::format(
            "system: network\nparameters: {{switching: cut-through, link: {{bandwidth: 400 Gb/s, latency: 50 ns}}, "
            "buffer_size: 64 KiB, message_size: 4 KiB, {}}}\nrun: {{precision: {}}}",
            fabric, precision),
        1, jobs);
  };
  const std::string tree = "routing: spray, topology: {kind: fat-tree, levels: 3, ";
  const Cost one = show("a tree of 1,024 hosts to 2%, one job", search(tree + "ports: 16}", "2%", 1));
  show_ratio("time of two jobs", show("the same with two jobs", search(tree + "ports: 16}", "2%", 2)).time / one.time);
  show("a tree of 16,000 hosts to 5%", search(tree + "ports: 40}", "5%", 1));
  show("a tapered tree of 15,552 hosts to 5%", search(tree + "ports: 36, taper: 2}", "5%", 1));
  show("a dragonfly of 16,512 hosts to 5%",
       search("routing: ugal, global_link.latency: 500 ns, topology: {kind: dragonfly, hosts_per_switch: 8, "
              "switches_per_group: 16, global_links: 8}",
              "5%", 1));
}

struct Benchmark {
  std::string_view name;
  void (*run)();
};

constexpr std::array benchmarks{Benchmark{"wormhole", wormhole},
                                Benchmark{"multicore", multicore},
                                Benchmark{"shared-memory", shared_memory},
                                Benchmark{"coherence", coherence},
                                Benchmark{"optical", optical},
                                Benchmark{"table", table},
                                Benchmark{"network", network},
                                Benchmark{"router", router},
                                Benchmark{"cut-through", cut_through},
                                Benchmark{"ethernet", ethernet},
                                Benchmark{"collectives", collectives},
                                Benchmark{"servers", servers},
                                Benchmark{"training", training},
                                Benchmark{"flows", flows},
                                Benchmark{"schedule", schedule},
                                Benchmark{"recording", recording},
                                Benchmark{"campaigns", campaigns},
                                Benchmark{"predictions", predictions},
                                Benchmark{"searches", searches}};

}  // namespace
}  // namespace weft

int main(int argc, char** argv) try {
  const std::vector<std::string_view> chosen(argv + 1, argv + argc);
  for (const auto& [name, run] : weft::benchmarks) {
    if (!chosen.empty() && std::ranges::find(chosen, name) == chosen.end()) continue;
    fmt::print("{}\n", name);
    run();
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
