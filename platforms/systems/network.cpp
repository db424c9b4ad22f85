#include "platforms/systems/network.hpp"

#include <algorithm>
#include <iterator>
#include <sstream>

#include <fnmatch.h>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "platforms/routings/route_table.hpp"

namespace weft::network {
namespace {

/// Every route is written out, which takes the square of the hosts.
constexpr std::size_t most_hosts = 8192;

std::vector<std::size_t> hosts_matching(const std::string& typed, const PlatformContents& platform) {
  std::istringstream words(typed.empty() ? "*" : replaced(typed, ",", " "));
  std::vector<bool> chosen(platform.hosts.size());
  for (std::string pattern; words >> pattern;) {
    bool found = false;
    for (std::size_t host = 0; host < chosen.size(); ++host)
      if (fnmatch(pattern.c_str(), platform.hosts[host].name.c_str(), FNM_CASEFOLD) == 0) chosen[host] = found = true;
    if (!found && !chosen.empty())
      refuse("hosts: {} matches no host; it takes *, ? and [0-3] as a shell does, and the first host is {}",
             excerpt(pattern), platform.hosts.front().name);
  }
  std::vector<std::size_t> hosts;
  for (std::size_t host = 0; host < chosen.size(); ++host)
    if (chosen[host]) hosts.push_back(host);
  return hosts;
}

}  // namespace

Fabric survey(const Parameters& parameters, const PlatformContents& platform) {
  const std::vector<std::size_t> hosts = hosts_matching(parameters.hosts, platform);
  const std::string count = fmt::format("has {} host{}{}", hosts.size(), hosts.size() == 1 ? "" : "s",
                                        parameters.hosts.empty() ? "" : " under `hosts`");
  if (hosts.size() < 2) refuse("{}, and messages need at least 2", count);
  if (hosts.size() > most_hosts) refuse("{}, and the limit is {}; pick some with `hosts`", count, most_hosts);
  return fabric_between(platform, hosts);
}

}  // namespace weft::network
