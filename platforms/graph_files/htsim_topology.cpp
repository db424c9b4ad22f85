// htsim's `.topo`: a fat tree of two or three tiers. Tier 0 is that of the top-of-rack switches, and each tier gives
// the speed, latency and bundling of its links down.

#include <array>

#include "core/input_file.hpp"
#include "core/line_words.hpp"
#include "core/text.hpp"
#include "platforms/graph_files/formats.hpp"

namespace weft {
namespace {

struct Tier {
  std::optional<BytesPerSecond> bandwidth;
  std::optional<Seconds> link_latency;
  Seconds switch_latency = 0;
  std::size_t ports_down = 0;
  std::size_t ports_up = 0;
  std::size_t bundle = 1;  ///< Parallel links to each switch below.
  std::optional<std::size_t> oversubscribed;
};

struct Tree {
  std::size_t hosts = 0;
  std::size_t tier_count = 0;
  std::size_t hosts_per_pod = 0;
  std::array<Tier, 3> tiers;
};

std::size_t count_in(LineWords& words) {
  return static_cast<std::size_t>(words.integer("a count", 1, static_cast<std::int64_t>(most_named_hosts)));
}

void read_tier_key(std::string_view key, LineWords& words, Tier& tier, const std::string& ignored) {
  if (same_name(key, "Downlink_speed_Gbps")) {
    tier.bandwidth = words.amount("a speed") * 1e9 / 8;
    if (tier.bandwidth == 0) refuse("expected a speed above 0");
  } else if (same_name(key, "Downlink_Latency_ns")) {
    tier.link_latency = words.amount("a latency") / 1e9;
  } else if (same_name(key, "Switch_Latency_ns")) {
    tier.switch_latency = words.amount("a latency") / 1e9;
  } else if (same_name(key, "Radix_Down")) {
    tier.ports_down = count_in(words);
  } else if (same_name(key, "Radix_Up")) {
    tier.ports_up = count_in(words);
  } else if (same_name(key, "Bundle")) {
    tier.bundle = count_in(words);
  } else if (same_name(key, "Oversubscribed")) {
    tier.oversubscribed = count_in(words);
  } else {
    ColumnNames name({std::string(key)});
    name.take_ignored(ignored);
    name.refuse_unused({}, "topology.ignore_columns");
    words.word("a value");
  }
}

Tree read_tree(const GraphSettings& settings) {
  Tree tree;
  Tier* tier = nullptr;
  bool has_begun = false;
  for_each_line(settings.file, [&](std::string_view line, std::size_t /*number*/) {
    const std::vector<std::string_view> all = words_of(line);
    LineWords words(all);
    if (words.skip("Nodes"))
      tree.hosts = count_in(words);
    else if (words.skip("Tiers"))
      tree.tier_count = static_cast<std::size_t>(words.integer("a count of tiers", 2, 3));
    else if (words.skip("Podsize"))
      tree.hosts_per_pod = count_in(words);
    else if (words.skip("Tier"))
      tier = &tree.tiers.at(words.index("a tier", std::max<std::size_t>(tree.tier_count, 2)));
    else if (tier != nullptr)
      read_tier_key(words.word("a key"), words, *tier, settings.ignored_columns);
    else if (has_begun)
      refuse("expected Nodes, Tiers, Podsize or Tier, got {}", excerpt(line));
    else
      return expect_title(line);
    words.expect_end();
    has_begun = true;
  });
  if (tree.tier_count == 0 || tree.hosts_per_pod == 0)
    refuse("{}: expected the lines Nodes, Tiers and Podsize", settings.file);
  // One of these files may be meant for any number of hosts, which htsim then takes from its command line.
  if (tree.hosts == 0) refuse("{}: has no line `Nodes N` with the number of hosts; add one", settings.file);
  return tree;
}

std::size_t whole_quotient(std::size_t whole, std::size_t part, std::string_view what) {
  if (part == 0 || whole == 0 || whole % part != 0) refuse("{} do not come out whole: {} by {}", what, whole, part);
  return whole / part;
}

class TreeBuilder {
 public:
  explicit TreeBuilder(const Tree& tree) : tree_(tree) {}

  GraphFile build() {
    const auto& [tor, middle, core] = tree_.tiers;
    for (std::size_t index = 0; index < tree_.tier_count; ++index) check_tier(index);
    const std::size_t pods = whole_quotient(tree_.hosts, tree_.hosts_per_pod, "the pods");
    if (tree_.tier_count == 2 && pods > 1) refuse("with two tiers, Podsize must be Nodes");
    const std::size_t tors_per_pod =
        whole_quotient(tree_.hosts_per_pod, tor.ports_down, "the switches of tier 0 in a pod");
    const std::size_t middles_per_pod = whole_quotient(tor.ports_up, middle.bundle, "the switches of tier 1 in a pod");
    expect_ports(1, tors_per_pod);

    const std::size_t first_tor = add_switches("tor", pods * tors_per_pod);
    const std::size_t first_middle = add_switches("agg", pods * middles_per_pod);
    for (std::size_t host = 0; host < tree_.hosts; ++host)
      join(file_.add_node({"", true}), first_tor + host / tor.ports_down, 0);
    for (std::size_t at = 0; at < pods * tors_per_pod; ++at)
      for (std::size_t up = 0; up < middles_per_pod; ++up)
        join(first_tor + at, first_middle + at / tors_per_pod * middles_per_pod + up, 1);
    if (tree_.tier_count == 2) return std::move(file_);

    const std::size_t cores_per_middle =
        whole_quotient(middle.ports_up, core.bundle, "the switches above one of tier 1");
    expect_ports(2, pods);
    const std::size_t first_core = add_switches("core", middles_per_pod * cores_per_middle);
    for (std::size_t at = 0; at < pods * middles_per_pod; ++at)
      for (std::size_t up = 0; up < cores_per_middle; ++up)
        join(first_middle + at, first_core + at % middles_per_pod + middles_per_pod * up, 2);
    return std::move(file_);
  }

 private:
  void check_tier(std::size_t index) const {
    const Tier& tier = tree_.tiers.at(index);
    const bool is_top = index + 1 == tree_.tier_count;
    if (tier.ports_down == 0 || (!is_top && tier.ports_up == 0))
      refuse("tier {} needs Radix_Down{}", index, is_top ? "" : " and Radix_Up");
    if (index == 0 && tier.bundle > 1) refuse("tier 0 has a Bundle of {}, and a host has one link", tier.bundle);
    if (is_top || !tier.oversubscribed || *tier.oversubscribed * tier.ports_up == tier.ports_down) return;
    const BytesPerSecond down = static_cast<double>(tier.ports_down) * tier.bandwidth.value_or(1);
    if (down !=
        static_cast<double>(*tier.oversubscribed * tier.ports_up) * tree_.tiers.at(index + 1).bandwidth.value_or(1))
      refuse("tier {} has {} ports down and {} up, which is not Oversubscribed {}", index, tier.ports_down,
             tier.ports_up, *tier.oversubscribed);
  }

  void expect_ports(std::size_t index, std::size_t switches_below) const {
    const Tier& tier = tree_.tiers.at(index);
    if (tier.ports_down != switches_below * tier.bundle)
      refuse("tier {} has a Radix_Down of {}, and needs {} to reach {} with a Bundle of {}", index, tier.ports_down,
             switches_below * tier.bundle, count_of(switches_below, "switch", "switches"), tier.bundle);
  }

  std::size_t add_switches(std::string_view name, std::size_t count) {
    for (std::size_t number = 0; number < count; ++number) file_.add_node({fmt::format("{}-{}", name, number)});
    return file_.nodes.size() - count;
  }

  /// A path enters and leaves each of its switches once, so each link takes half the latency of those at its ends.
  void join(std::size_t lower, std::size_t upper, std::size_t index) {
    const Tier& tier = tree_.tiers.at(index);
    const Seconds in_switches = (tier.switch_latency + (index > 0 ? tree_.tiers.at(index - 1).switch_latency : 0)) / 2;
    if (!tier.link_latency && in_switches > 0) refuse("tier {} needs Downlink_Latency_ns", index);
    const auto latency = tier.link_latency ? std::optional(*tier.link_latency + in_switches) : std::nullopt;
    for (std::size_t link = 0; link < tier.bundle; ++link)
      file_.add_link(
          {static_cast<std::uint32_t>(lower), static_cast<std::uint32_t>(upper), 0, tier.bandwidth, latency});
  }

  Tree tree_;
  GraphFile file_;
};

}  // namespace

GraphFile read_htsim_topology(const GraphSettings& settings) {
  const Tree tree = read_tree(settings);
  GraphFile file = read_at(settings.file, [&] { return TreeBuilder(tree).build(); });
  file.remarks.emplace_back("its switches' latencies stand in place of the default switch_delay");
  return file;
}

}  // namespace weft
