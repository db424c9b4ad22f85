#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/units.hpp"

namespace weft {

enum class SharingPolicy {
  split_duplex,  ///< One channel each way.
  shared,        ///< One channel for both ways.
  fat_pipe,      ///< Carries any number of messages at once.
};

/// What weft makes of a link, and so what a user's file may change in one that weft has laid out.
enum class LinkUse {
  cable,         ///< Bandwidth and latency both count.
  limiter,       ///< It caps the rate through a host or a switch of a cluster, and is no further hop.
  latency_only,  ///< It carries nothing that has a size.
  inside_switch  ///< It joins the parts of one switch, because SimGrid needs a link there, and takes no time.
};

/// A `<link>` of a SimGrid platform.
struct Link {
  std::string name;
  BytesPerSecond bandwidth;
  Seconds latency;
  SharingPolicy sharing = SharingPolicy::split_duplex;
  LinkUse use = LinkUse::cable;

  [[nodiscard]] bool has_times_of(const Link& other) const {
    return bandwidth == other.bandwidth && latency == other.latency;
  }
};

/// Refuses a bandwidth or a latency that no link can have.
void check_times(const Link& link);

/// Stands for "takes no time" where SimGrid needs a number.
inline constexpr BytesPerSecond boundless_bandwidth = 1e30;

/// Links by their places in `PlatformContents::links`.
using LinkList = std::vector<std::uint32_t>;
using LinkNumbers = std::unordered_map<std::string, std::uint32_t>;

/// All the hosts and links of a platform file, and the routes between the hosts.
struct PlatformContents {
  struct Host {
    std::string name;
    std::uint32_t zone;
  };

  std::vector<Host> hosts;  ///< In the file's order.
  std::vector<Link> links;  ///< Each way of a split-duplex link is a shared link of its own.
  /// Sets `links` to those from one host to another, and returns the latency that the route has beside theirs, such as
  /// a distance in a Vivaldi zone. Nothing if there is no route.
  std::function<std::optional<Seconds>(std::size_t from, std::size_t to, LinkList& links)> route;
  std::vector<std::string> zones{};  ///< The names of those that have hosts.

  [[nodiscard]] LinkNumbers link_numbers() const;
};

/// What a platform file says, once SimGrid has loaded it.
class LoadedPlatform {
 public:
  LoadedPlatform() = default;
  LoadedPlatform(const LoadedPlatform&) = delete;
  LoadedPlatform& operator=(const LoadedPlatform&) = delete;
  virtual ~LoadedPlatform() = default;

  [[nodiscard]] virtual std::optional<Link> link(const std::string& name) const = 0;
  [[nodiscard]] virtual PlatformContents contents() const = 0;
};

}  // namespace weft
