#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "core/description.hpp"
#include "core/fabric_settings.hpp"
#include "core/outcome.hpp"
#include "core/parameter.hpp"

namespace weft::shared_memory {

enum class Architecture { ring_uma, ring_numa, mesh_numa };
enum class ProtocolKind { msi, mesi, moesi };
enum class Layout { ring, grid };
enum class AccessSource { addresses, drawn, trace };
enum class Order { timed, file };
enum class Granularity { transaction, message };

inline constexpr std::size_t most_nodes = 1024;

struct Parameters {
  FabricSettings fabric;
  Architecture architecture;
  ProtocolKind protocol;
  std::size_t nodes;
  Layout layout;
  Metres length;
  std::string topology;
  std::optional<Metres> unknown_length;
  Ratio share;
  Ratio hit_ratio;
  Ratio read_ratio;
  Ratio memory_ratio;
  Seconds instruction_time;
  Seconds cache_time;
  Seconds memory_time;
  Seconds interface_time;
  BytesPerSecond bandwidth;
  Bytes cache_size;
  Bytes line_size;
  std::size_t ways;
  Bytes control_size;
  Bytes shared_size;
  std::optional<std::size_t> wavelengths;
  AccessSource workload;
  std::string trace;
  Order order;
  Granularity detail;
  Ratio private_hit_ratio;  ///< The key's value, also where a model has a trace's ratio as `hit_ratio`.

  static Parameters declare(ParameterReader& read);
  [[nodiscard]] KeyErrors errors() const;

  [[nodiscard]] bool has_token() const { return architecture != Architecture::mesh_numa; }
  [[nodiscard]] bool has_fabric() const { return fabric.network.has_value(); }
  /// The size of a message that carries a line.
  [[nodiscard]] Bytes line_message() const { return control_size + line_size; }
  /// Those of the fabric, for the protocol's messages.
  [[nodiscard]] network::Parameters network() const {
    return fabric.network.value().for_messages_up_to(line_message());
  }
  [[nodiscard]] std::size_t sets() const { return static_cast<std::size_t>(cache_size / line_size) / ways; }
  [[nodiscard]] std::uint64_t shared_lines() const { return static_cast<std::uint64_t>(shared_size / line_size); }

  // The program that the processors run: so many instructions, and so much private work, per shared access.
  [[nodiscard]] double instructions() const { return 1 / (memory_ratio * share); }
  [[nodiscard]] Seconds private_access() const { return cache_time + (1 - private_hit_ratio) * memory_time; }
  [[nodiscard]] Seconds private_work() const {
    return instructions() * ((1 - memory_ratio) * instruction_time + memory_ratio * (1 - share) * private_access());
  }
};

/// The thesis's chances that a missed line is in other caches (eqs. 4 and 6). They define the workload `drawn`.
struct DrawnSharing {
  DrawnSharing(const Parameters& parameters, std::size_t nodes);

  /// Why these are no probabilities. Empty if they are.
  [[nodiscard]] std::string flaw() const;

  Ratio clean;
  Ratio dirty;
};

/// On a fabric, each has a virtual network. No message waits for one of a lower class.
enum class MessageClass : VirtualNetwork { request, forward, response };

/// What the time of a shared access goes to.
enum class Activity {
  cache,
  blocked,
  token_wait,
  verify,
  request,
  write_back,
  memory,
  transfer,
  lock,
  invalidate,
  unlock
};

class ActivityTimes {
 public:
  static constexpr std::array names{"cache",  "blocked",  "token wait", "verify",     "request", "write-back",
                                    "memory", "transfer", "lock",       "invalidate", "unlock"};

  Seconds& operator[](Activity activity) { return times[static_cast<std::size_t>(activity)]; }
  Seconds operator[](Activity activity) const { return times[static_cast<std::size_t>(activity)]; }
  [[nodiscard]] Seconds total() const;
  void add(double weight, const ActivityTimes& other);

  /// The tables `terms` and `states`, if these are means per access and a processor does `others` between accesses.
  [[nodiscard]] std::vector<Detail> details(const std::vector<std::pair<std::string, Seconds>>& others) const;

  std::array<Seconds, names.size()> times{};
};

[[nodiscard]] Description description();
[[nodiscard]] IdleKeys idle_keys(const Parameters& parameters);

}  // namespace weft::shared_memory
