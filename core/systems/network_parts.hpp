#pragma once

// The parts of `network`. Each kind fills in one of these in its own file, with a `Registration`, and no other
// file asks which kind it is. A function that a kind has no need of stays null.

#include <memory>

#include "core/description.hpp"
#include "core/registry.hpp"

namespace weft {

class Engine;
class NamedTopology;
class PathFinder;
class Program;
class Routing;
struct ClockRange;
struct Estimates;
struct Fabric;
struct Hosts;
struct RunSettings;
struct TimedRule;

namespace network {
struct Parameters;
}
namespace ethernet {
struct LongestRoute;
struct Transport;
}  // namespace ethernet

template <class Result, class... More>
using Hook = Result (*)(const network::Parameters&, More...);

struct TopologyKind {
  static constexpr const char* key = "topology.kind";

  std::string name;
  Declarations own_keys{};
  std::vector<std::string> shared_keys{};
  Hook<KeyErrors> errors = nullptr;
  Hook<void, IdleKeys&> add_idle_keys = nullptr;
  Hook<Values> derived_values = nullptr;     ///< Of its keys that may be left out.
  Hook<Values> defaults_in_files = nullptr;  ///< What its file gives for other keys.
  Hook<std::string> files_read = nullptr;
  /// Only a topology of rails has this. Its host ports are then taken rail by rail, and not server by server.
  Hook<std::size_t> hosts_per_rail = nullptr;
  Hook<std::unique_ptr<NamedTopology>> make;
};

struct RoutingKind {
  static constexpr const char* key = "routing";
  /// How often it chooses between paths.
  enum class Choosing { never, by_message, by_packet };

  std::string name;
  Declarations own_keys{};
  std::vector<std::string> shared_keys{};
  Choosing chooses = Choosing::never;
  bool follows_platform_files = false;
  bool sprays = false;  ///< It spreads a message evenly over all shortest paths.
  bool always_detours = false;
  // For one that goes by the load: the kind that the models take in its place, and their note on traffic.
  std::string modelled_as{};
  std::string assumption{};
  Hook<std::shared_ptr<const Routing>, const std::shared_ptr<const NamedTopology>&> make;

  [[nodiscard]] const RoutingKind& in_models() const {
    return modelled_as.empty() ? *this : *kind_named<RoutingKind>(modelled_as);
  }
};

struct SwitchingKind {
  static constexpr const char* key = "switching";
  enum class Flits { none, equal, padded };
  /// What of a message takes one path.
  enum class Piece { stored_message, worm, packet, fluid };

  std::string name;
  Declarations own_keys{};
  std::vector<std::string> shared_keys{};
  Flits flits = Flits::none;
  Piece piece = Piece::worm;
  bool follows_events = false;              ///< Its links may slow down and fail during a run.
  Hook<KeyErrors, Bytes> errors = nullptr;  ///< For messages up to that size.
  Hook<KeyErrors, const Fabric&> errors_on = nullptr;
  /// Only a rule with virtual channels has this, which fits a platform file with them.
  Fabric (*add_virtual_channels)(const Fabric&) = nullptr;
  Hook<Bytes> simulated_size = nullptr;  ///< If a run takes time for every piece of this size.
  Hook<std::size_t, const Fabric&> enough_flits = nullptr;
  Hook<Values, const Fabric&> derived_values = nullptr;
  /// With what its switches and links add to a trip through an empty fabric. The flag says whether messages are
  /// sprayed.
  Hook<PathFinder, const Fabric&, bool> path_finder = nullptr;
  /// The fabric has its virtual channels, and outlives the result. The usual message has `message_size`.
  Hook<TimedRule, const Fabric&, ClockRange> make;

  [[nodiscard]] bool has_transport() const { return std::ranges::count(shared_keys, "transport") > 0; }
  [[nodiscard]] bool splits_messages() const { return piece == Piece::packet || piece == Piece::fluid; }
};

/// Of a switching rule that lists `transport` among its shared keys.
struct TransportKind {
  static constexpr const char* key = "transport";

  std::string name;
  Declarations own_keys{};
  std::vector<std::string> shared_keys{};
  Bytes header_size = 48;
  Bytes ack_size = 60;
  bool trims = false;                 ///< It runs over queues that trim, and not over PFC.
  Hook<Ratio> utilisation = nullptr;  ///< If it leaves part of every link unused by design.
  Hook<KeyErrors> errors = nullptr;
  Hook<ethernet::Transport, const ethernet::LongestRoute&> make;
};

struct WorkloadKind {
  static constexpr const char* key = "workload";

  std::string name;
  Declarations own_keys{};
  std::vector<std::string> shared_keys{"file", "size_scale", "placement"};
  std::string load = "size_scale";
  std::vector<Metric> metrics{};  ///< Beside those of all workloads that end.
  Hook<KeyErrors> errors = nullptr;
  Hook<Values, std::size_t> derived_values = nullptr;  ///< From the number of hosts.
  Hook<std::map<std::string, double>, const Hosts&> exact_metrics = nullptr;
  Hook<void, IdleKeys&> add_idle_keys = nullptr;
  /// Whether it has a library's software in each hop, whose time `calibrate` then looks for at the hosts.
  Hook<bool> has_protocols = nullptr;
  std::vector<std::string> machine_keys{};  ///< Its own, for `calibrate`.
  bool names_hosts = false;                 ///< Its ranks are hosts, unless a placement says otherwise.
  /// An endless workload has none.
  Hook<std::unique_ptr<Program>, const Hosts&> make = nullptr;
  // Only an endless workload whose messages answer each other has these.
  Hook<Description> description = nullptr;
  Hook<Estimates, const Fabric&, const RunSettings&, Engine&> simulate = nullptr;
};

}  // namespace weft
