#include "workloads/request_reply/request_keys.hpp"

#include <cmath>
#include <utility>

namespace weft {
namespace {

/// Senders that spread over all hosts receive as they send, and are left as they are.
Traffic with_one_way_blocks_listed(Traffic traffic) {
  if (!traffic.to_next_cluster) return traffic;
  for (const Demand::Block& block : traffic.demand().blocks)
    for (NodeId from = 0; from < block.size; ++from)
      for (NodeId to = 0; to < block.size; ++to)
        traffic.streams.push_back({block.first_sender + from, block.first_receiver + to, block.weight});
  std::ranges::fill(traffic.speeds, 0);
  traffic.to_next_cluster = false;
  return traffic;
}

}  // namespace

RequestKeys RequestKeys::declare(ParameterReader& read) {
  const auto size = [&](const char* key, const char* preset, const char* help) {
    return read.quantity(
        {.key = key, .unit = Unit::bytes, .preset = preset, .range = positive, .role = Role::checked, .help = help});
  };
  const auto time = [&](const char* key, const char* help) {
    return read.quantity({.key = key, .unit = Unit::seconds, .preset = "0 s", .range = {0, 1e6}, .help = help});
  };
  return {
      .outstanding = read.optional_integer(
          {.key = "outstanding",
           .preset = "1",
           .range = {1, 4096},
           .absent = "unlimited",
           .role = Role::checked,
           .help = "Requests that each host keeps open. With no limit, it makes them at the `rate`"}),
      .read = {size("request_size", "256 B", "Size of a request"), size("reply_size", "8192 B", "Size of a reply")},
      .write_share = read.quantity({.key = "write_share",
                                    .unit = Unit::ratio,
                                    .preset = "0",
                                    .range = zero_to_one,
                                    .help = "Requests that are writes, and have the next two sizes"}),
      .write = {size("write_request_size", "8192 B", "Size of a write's request"),
                size("write_reply_size", "256 B", "Size of a write's reply")},
      .service_time = time("service_time", "From a request's arrival to its reply, always the same"),
      .service_slots = read.optional_integer({.key = "service_slots",
                                              .range = {1, 4096},
                                              .absent = "unlimited",
                                              .help = "Requests that a host serves at once. The others queue"}),
      .think_time = time("think_time", "From a reply to the request that replaces it: the mean of an exponential time"),
      .networks = read.choice<Networks>(
          {.key = "virtual_networks",
           .preset = "2",
           .choices = {"1", "2", "4"},
           .help = "Each has `virtual_channels`. 2 keeps requests from replies, and 4 reads from writes as well"}),
  };
}

MessageMix::Kind RequestKeys::kind_of(bool is_write, bool is_reply) const {
  const Sizes& sizes = is_write ? write : read;
  int network = is_reply && networks != Networks::one ? 1 : 0;
  if (networks == Networks::by_direction_and_kind) network = 2 * network + (is_write ? 1 : 0);
  return {is_reply ? sizes.reply : sizes.request, is_write ? write_share : 1 - write_share,
          static_cast<VirtualNetwork>(network)};
}

MessageMix RequestKeys::mix() const {
  MessageMix all{{kind_of(false, false), kind_of(false, true), kind_of(true, false), kind_of(true, true)}};
  std::erase_if(all.kinds, [](const MessageMix::Kind& kind) { return kind.weight == 0; });
  return all;
}

Traffic RequestKeys::with_replies(Traffic requests, const network::Parameters& parameters) const {
  const auto mean = [&](Bytes Sizes::* size) {
    return std::lerp(parameters.padded(read.*size), parameters.padded(write.*size), write_share);
  };
  const double of_request = 2 * mean(&Sizes::request) / (mean(&Sizes::request) + mean(&Sizes::reply));
  Traffic both = with_one_way_blocks_listed(std::move(requests));
  for (double& speed : both.speeds) speed *= 2;
  for (const auto& [from, to, weight] : std::exchange(both.streams, {}))
    both.streams.insert(both.streams.end(), {{from, to, weight * of_request}, {to, from, weight * (2 - of_request)}});
  return both;
}

Traffic reversed(Traffic traffic) {
  traffic = with_one_way_blocks_listed(std::move(traffic));
  for (Stream& stream : traffic.streams) std::swap(stream.from, stream.to);
  return traffic;
}

}  // namespace weft
