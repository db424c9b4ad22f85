// Defaults and link lengths are those of BookSim 2.

#include "study/booksim/import.hpp"

#include <cmath>
#include <regex>

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "core/units.hpp"
#include "study/booksim/config.hpp"

namespace weft {
namespace {

constexpr int flit_bytes = 16;
constexpr int most_dimensions = 18;
constexpr int enough_to_saturate = 256;

std::string yaml_string(const std::string& text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string cube(int length, int dimensions) {
  return fmt::format(
      "{}",
      fmt::join(std::vector<int>(static_cast<std::size_t>(std::min(dimensions, most_dimensions + 1)), length), "x"));
}

class Translation {
 public:
  Translation(const Path& file, const std::vector<std::string>& overrides) : file_(file), config_(file, overrides) {}

  std::string scenario() {
    if (has_replies_) share_out_virtual_channels();
    topology();
    router();
    traffic();
    the_rest();
    const std::string seed = config_.word("seed", "0");
    config_.finish();
    std::string text = fmt::format(
        "# From BookSim 2. A cycle is 1 ns, so {} its packet latency in cycles.\n"
        "# For the whole curve, run this with --set {}.\n"
        "weft: 1\ntitle: {}\nsystem: network\nparameters:\n  {}\n",
        has_replies_ ? "`round_trip` in ns is twice" : "`latency` in ns is", whole_curve_,
        yaml_string(file_.filename().string()), fmt::join(lines_, "\n  "));
    if (seed != "0" && seed.find_first_not_of("0123456789") == std::string::npos)
      text += fmt::format("run:\n  seed: {}\n", seed);
    return text;
  }

 private:
  template <class... Args>
  void add(fmt::format_string<Args...> line, Args&&... args) {
    lines_.push_back(fmt::format(line, std::forward<Args>(args)...));
  }

  /// `known` has BookSim's routing functions on this topology, each with weft's routing and its classes.
  void routing(const std::map<std::string, std::pair<const char*, int>>& known) {
    const auto found = known.find(lower_case(config_.word("routing_function", "none")));
    if (found == known.end()) {
      std::vector<std::string> names;
      for (const auto& entry : known) names.push_back(entry.first);
      return config_.reject("routing_function", "on this topology weft has " + listed(names));
    }
    const auto [name, classes] = found->second;
    add("routing: {}", name);
    if (vcs_ % classes != 0)
      config_.reject("num_vcs", fmt::format("this routing shares them out among {} classes alike", classes));
  }

  void links(int cycles) {
    add("link: {{bandwidth: {} GB/s, latency: {} ns}}", flit_bytes, cycles);
    if (cycles != 1) add("host_link: {{latency: 1 ns}}");
  }

  void topology() {
    const std::string kind = lower_case(config_.word("topology", "torus"));
    if (kind == "mesh") {
      add("topology: {{kind: mesh, size: {}}}", cube(k_, n_));
      links(1);
      routing({{"dor", {"minimal", 1}}, {"dim_order", {"minimal", 1}}, {"valiant", {"valiant", 2}}});
    } else if (kind == "torus") {
      add("topology: {{kind: torus, size: {}, ties: random}}", cube(k_, n_));
      links(by_length_ ? 2 : 1);
      routing({{"dim_order", {"minimal", 2}}});
    } else if (kind == "fattree") {
      add("topology: {{kind: fat-tree, ports: {}, levels: {}, pods: {}}}", n_ == 1 ? k_ : 2 * k_, n_, k_);
      links(1);
      routing({{"nca", {"ecmp", 1}}});
    } else if (kind == "cmesh") {
      concentrated_mesh();
    } else if (kind == "fly") {
      if (n_ != 1) config_.reject("n", "weft has the butterfly of one stage, which is one switch");
      add("topology: {{kind: fat-tree, ports: {}, levels: 1}}", k_);
      links(1);
      routing({{"dest_tag", {"minimal", 1}}});
    } else if (kind == "flatfly") {
      flattened_butterfly();
    } else if (kind == "dragonflynew") {
      dragonfly();
    } else if (kind == "anynet") {
      anynet();
    } else {
      config_.reject("topology", "weft has mesh, torus, cmesh, fattree, fly, flatfly, dragonflynew and anynet");
      config_.ignore("routing_function");
    }
    config_.ignore("c|x|y|xr|yr|network_file|in_ports|out_ports");
  }

  /// Its express links, which join the edges, stay unused under this routing.
  void concentrated_mesh() {
    if (n_ != 2 || config_.whole("c", 1) != 4 || config_.whole("xr", 1) != 2 || config_.whole("yr", 1) != 2)
      config_.reject("c", "BookSim's cmesh needs n = 2, c = 4 and xr = yr = 2");
    add("topology: {{kind: mesh, size: {}, hosts_per_switch: 4, host_order: floor-plan}}", cube(k_, 2));
    links(by_length_ ? 2 : 1);
    routing({{"dor_no_express", {"minimal", 1}}});
  }

  void flattened_butterfly() {
    const int hosts = config_.whole("c", 1, 1);
    const int side = config_.whole("xr", 1, 1);
    const bool is_flat = n_ == 2 && config_.whole("x", 8) == k_ && config_.whole("y", 8) == k_;
    if (config_.whole("yr", 1, 1) != side || hosts != std::pow(side, 2))
      config_.reject("c", "BookSim needs c = xr × yr, and xr = yr");
    const bool is_row = n_ == 1 && side == 1 && config_.whole("x", 8) == k_;
    if (!is_flat && !is_row && (by_length_ || side > 1))
      config_.reject(
          "x", "weft has the floor plan only for n = 2 and x = y = k; without it, set use_noc_latency = 0 and c = 1");
    if (by_length_ && side > 3)
      config_.reject("xr", "its hosts' links would differ in length; set use_noc_latency = 0");
    add("topology: {{kind: hyperx, size: {}, hosts_per_switch: {}{}{}}}", cube(k_, n_), hosts,
        side > 1 ? ", host_order: floor-plan" : "", by_length_ ? ", latency_by_distance: true" : "");
    links(by_length_ ? side : 1);
    routing({{"ran_min", {"minimal", 1}}});
  }

  void dragonfly() {
    if (n_ != 1) config_.reject("n", "BookSim's dragonfly needs n = 1");
    add("topology: {{kind: dragonfly, hosts_per_switch: {0}, switches_per_group: {1}, global_links: {0}}}", k_, 2 * k_);
    links(10);
    add("global_link: {{latency: 100 ns}}");
    routing({{"min", {"minimal", 1}}});
    if (vcs_ > 2) add("# BookSim's routers use only two of the {} virtual channels.", vcs_);
    vcs_ = std::min(vcs_, 2);
  }

  void anynet() {
    // BookSim looks where it is started, which is mostly beside the configuration.
    const Path given = config_.word("network_file", "");
    const Path listing = exists(file_.parent_path() / given) ? file_.parent_path() / given : given;
    if (given.empty()) return config_.reject("network_file", "`anynet` needs it");
    add("topology: {{kind: graph, format: anynet, path_length: latency, ties: first, file: {}}}",
        yaml_string(absolute(listing).lexically_normal().string()));
    links(1);
    add("# Where routes could close a cycle, weft shares the virtual channels out so that they cannot deadlock.");
    routing({{"min", {"minimal", 1}}});
  }

  /// `name` starts weft's keys for it.
  void allocator(const std::string& key, const char* name) {
    const std::string kind = lower_case(config_.word(key, "islip"));
    add("  {}_allocator: {}", name, kind == "separable_input_first" ? "separable" : "islip");
    // Round-robin arbiters with the outputs first are one pass of iSLIP.
    if (is_one_of(kind, {"islip", "islip(1)", "separable_input_first", "separable_output_first"})) return;
    if (std::smatch passes; kind.size() < 30 && std::regex_match(kind, passes, std::regex(R"(islip\((\d+)\))")))
      return add("  {}_passes: {}", name, passes.str(1));
    config_.reject(key, "weft has islip, islip(N), separable_input_first and separable_output_first");
  }

  void router() {
    add("switching: router");
    add("virtual_channels: {}", vcs_);
    add("buffer_flits: {}", config_.whole("vc_buf_size", 8, 1));
    add("router:");
    const std::array stages{config_.whole("routing_delay", 1), config_.whole("vc_alloc_delay", 1, 1),
                            config_.whole("sw_alloc_delay", 1, 1),
                            config_.whole("st_prepare_delay", 0) + config_.whole("st_final_delay", 1)};
    add("  routing_cycles: {}\n    vc_allocation_cycles: {}\n    switch_allocation_cycles: {}\n    traversal_cycles: "
        "{}",
        stages[0], stages[1], stages[2], stages[3]);
    if (std::ranges::max(stages) > 1)
      add("  stages: batched  # As in BookSim, a stage of several cycles holds up the router's other packets.");
    add("  credit_delay: {}", config_.whole("credit_delay", 0));
    allocator("vc_allocator", "vc");
    allocator("sw_allocator", "switch");
    // BookSim's input-queued router does not pass this on to its allocators.
    config_.ignore("alloc_iters");
    for (const char* key : {"input_speedup", "output_speedup"})
      if (const int speedup = config_.whole(key, 1, 1); speedup != 1) add("  {}: {}", key, speedup);
    if (const double speedup = config_.number("internal_speedup", 1); speedup != 1) {
      add("  internal_speedup: {}", speedup);
      if (std::ranges::max(stages) > 1)
        config_.reject("internal_speedup", "with it, weft has only stages of at most one cycle");
    }
    if (config_.whole("hold_switch_for_packet", 0) != 0) add("  hold_switch: true");
    if (config_.whole("wait_for_tail_credit", 0) != 0) add("  wait_for_tail_credit: true");
  }

  std::string pattern() {
    const std::string name = lower_case(config_.word("traffic", "uniform"));
    const std::map<std::string, std::string> plain{{"uniform", "uniform"},        {"transpose", "transpose"},
                                                   {"bitcomp", "bit-complement"}, {"bitrev", "bit-reverse"},
                                                   {"shuffle", "shuffle"},        {"bad_dragon", "next-group"}};
    if (plain.contains(name)) return plain.at(name);
    if (name == "tornado" || name == "neighbor")
      return fmt::format("{}, grid: {}", name == "tornado" ? name : "neighbour",
                         cube(k_ * config_.whole("xr", 1, 1), n_));
    if (std::smatch node; name.size() < 30 && std::regex_match(name, node, std::regex(R"(hotspot\(\{?(\d+)\}?\))")))
      return "incast, hotspot: " + node.str(1);
    config_.reject(
        "traffic",
        name.starts_with("randperm")
            ? "weft's `random-permutation` draws another one; import with traffic=uniform, and then set that"
            : "weft has uniform, transpose, bitcomp, bitrev, shuffle, tornado, neighbor, bad_dragon and hotspot(N)");
    return "";
  }

  /// The first and the last, for a kind such as "read_request".
  std::pair<int, int> virtual_channels_of(const std::string& kind, std::pair<int, int> usual) {
    const int lowest = kind.ends_with("reply") ? vcs_ / 2 : 0;
    const int highest = kind.ends_with("reply") ? vcs_ - 1 : vcs_ / 2 - 1;
    const int first = config_.whole(kind + "_begin_vc", usual.first, -1);
    const int last = config_.whole(kind + "_end_vc", usual.second, -1);
    if (last >= vcs_)
      config_.reject(
          kind + "_end_vc",
          fmt::format(
              "comes to {}, and there are {} num_vcs; set the first and last virtual channel of each kind of message",
              last, vcs_));
    return {first < 0 ? lowest : first, last < 0 ? highest : last};
  }

  /// Reads and writes whose ranges overlap are taken to share them.
  void share_out_virtual_channels() {
    std::vector ranges{virtual_channels_of("read_request", {0, 5}), virtual_channels_of("write_request", {2, 7}),
                       virtual_channels_of("read_reply", {8, 13}), virtual_channels_of("write_reply", {10, 15})};
    const std::pair requests{ranges[0].first, ranges[1].first};
    std::ranges::sort(ranges);
    std::vector<std::pair<int, int>> networks;
    for (const auto& range : ranges) {
      if (networks.empty() || range.first > networks.back().second) networks.push_back(range);
      networks.back().second = std::max(networks.back().second, range.second);
    }
    const auto count = [](const std::pair<int, int>& range) { return range.second + 1 - range.first; };
    const int end_of_first = networks.front().second;
    const bool by_direction = (requests.first <= end_of_first) == (requests.second <= end_of_first);
    if (networks.size() == 3 || (networks.size() == 2 && !by_direction) ||
        std::ranges::adjacent_find(networks, std::not_equal_to(), count) != networks.end())
      config_.reject("read_request_begin_vc",
                     "weft has equally many virtual channels for all packets, for requests and for replies, or for "
                     "each of the four kinds");
    virtual_networks_ = networks.size();
    vcs_ = count(networks.front());
  }

  void requests_and_replies(double rate) {
    const auto size = [&](const char* key) { return flit_bytes * config_.whole(key, 1, 1); };
    add("workload: request-reply");
    add("virtual_networks: {}", virtual_networks_);
    add("request_size: {} B\n  reply_size: {} B", size("read_request_size"), size("read_reply_size"));
    if (is_batch_) add("# In a batch, BookSim makes half of the requests writes, whatever write_fraction is.");
    if (const double writes = is_batch_ ? 0.5 : config_.number("write_fraction", 0.5); writes > 0)
      add("write_share: {}\n  write_request_size: {} B\n  write_reply_size: {} B", writes, size("write_request_size"),
          size("write_reply_size"));
    add("service_time: 1 ns  # BookSim answers in the next cycle, and counts that into the reply's latency.");
    whole_curve_ = is_batch_ ? "\"outstanding=[1, 2, 4, 8, 16]\"" : "rate=auto";
    if (!is_batch_) return add("outstanding: unlimited\n  rate: {} /s", round_to_digits(rate * 1e9, 12));
    add("# This is the steady state of a batch, while all hosts still send. BookSim's means include its slow end.");
    add("# Its packet latency there also counts the time in which a host may not send, unless include_queuing is 0.");
    const int outstanding = config_.whole("max_outstanding_requests", 0);
    if (outstanding == 0) add("# BookSim has no limit, so this is enough to saturate: read only `throughput`.");
    add("outstanding: {}\n  think_time: 1 ns", outstanding == 0 ? enough_to_saturate : outstanding);
  }

  /// In flits, as BookSim takes it for `injection_rate_uses_flits`.
  int mean_packet_size() {
    if (!has_replies_) return config_.whole("packet_size", 1, 1);
    config_.ignore("packet_size");
    int sum = 0;
    for (const char* kind : {"read_request", "read_reply", "write_request", "write_reply"})
      sum += config_.whole(fmt::format("{}_size", kind), 1, 1);
    return sum / 2;
  }

  void traffic() {
    const int flits = mean_packet_size();
    const double rate = config_.number("injection_rate", 0.1);
    if (rate <= 0) config_.reject("injection_rate", "expected a rate above 0");
    const bool counts_flits = config_.whole("injection_rate_uses_flits", 0) != 0;
    add("flit_size: {} B", flit_bytes);
    if (!has_replies_) add("message_size: {} B", flits * flit_bytes);
    add("traffic: {{pattern: {}, to_self: true}}", pattern());
    if (has_replies_) return requests_and_replies(counts_flits ? rate / flits : rate);
    add("load: {}", round_to_digits(rate * (counts_flits ? 1 : flits), 12));
  }

  void the_rest() {
    for (const char* key : {"link_failures", "output_delay", "noq", "speculative", "vc_busy_when_full",
                            "vc_prioritize_empty", "vc_shuffle_requests"})
      config_.require(key, "0");
    for (const char* key : {"subnets", "classes"}) config_.require(key, "1");
    if (is_batch_)
      config_.ignore("include_queuing");
    else
      config_.require("include_queuing", "1");
    for (const char* key : {"output_buffer_size", "buf_size"}) config_.require(key, "-1");
    for (const auto& [key, value] : {std::pair{"router", "iq"},
                                     {"buffer_policy", "private"},
                                     {"arb_type", "round_robin"},
                                     {"injection_process", "bernoulli"},
                                     {"priority", "none"},
                                     {"channel_file", ""}})
      config_.require(key, value);
    if (!is_batch_ && !is_one_of(config_.word("sim_type", "latency"), {"latency", "throughput"}))
      config_.reject("sim_type", "weft has latency and throughput, and batch with use_read_write");
    // These act only under a setting that is refused or read above.
    config_.ignore(
        "fail_seed|spec_.*|private_buf.*|max_held_slots|feedback_.*|vc_priority_donation|vct|class_priority|perm_seed|"
        "packet_size_rate|burst_.*|batch_.*|max_outstanding_requests|write_fraction|(read|write)_(request|reply)_.*");
    // weft has its own rules for the length of a run, and its own output.
    config_.ignore(
        "warmup_periods|sample_period|max_samples|sim_count|.*_thres|measure_stats|pair_stats|print_.*|watch_.*|.*_out|"
        "deadlock_warn_timeout|viewer_trace|sim_power|power_output_file|tech_file|channel_width|channel_sweep");
  }

  Path file_;
  BooksimConfig config_;
  int k_ = config_.whole("k", 8, 2);
  int n_ = config_.whole("n", 2, 1);
  int vcs_ = config_.whole("num_vcs", 16, 1);
  bool by_length_ = config_.whole("use_noc_latency", 1) == 1;
  bool has_replies_ = config_.whole("use_read_write", 0) != 0;
  bool is_batch_ = has_replies_ && is_one_of(config_.word("sim_type", "latency"), {"batch"});
  std::size_t virtual_networks_ = 1;
  std::string whole_curve_ = "load=auto";
  std::vector<std::string> lines_;
};

}  // namespace

std::string scenario_from_booksim(const Path& file, const std::vector<std::string>& overrides) {
  return Translation(file, overrides).scenario();
}

}  // namespace weft
