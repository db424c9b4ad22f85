#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "platforms/fabric.hpp"
#include "sim/ticks.hpp"

namespace weft {

/// A channel, in ticks, for flits of the usual size.
struct ChannelTimes {
  Ticks crossing = 1;
  Ticks delay = 0;          ///< Below 0 on a limiter. Wormhole switching leaves it to `Timing::take_out_flight`.
  std::int32_t buffer = 1;  ///< Flits that may have started on it and not yet on the next.
  bool into_store = false;
  bool into_gateway = false;
  bool single_feeder = false;
  bool is_fat_pipe = false;
};

/// What a run's clock must tell apart, beside the usual flit, and how far it must reach.
struct ClockRange {
  Bytes small_message = infinity;
  Seconds longest_run = 0;  ///< If it is known.
};

/// A fabric in ticks. The times of the usual message are worked out once, and those of other sizes as they come.
struct Timing {
  /// The usual message is `flits` flits of `flit_size`. Under store-and-forward it is one. The fabric must outlive the
  /// result.
  [[nodiscard]] static Timing of(const Fabric& fabric, Bytes flit_size, std::size_t flits, std::size_t buffer,
                                 ClockRange range = {});

  [[nodiscard]] Bytes usual_size() const { return flits * flit_size; }
  /// Under wormhole switching, a message is padded to whole flits.
  [[nodiscard]] std::int32_t flits_of(Bytes size) const { return size == usual_size() ? flits : count_flits(size); }
  /// Under store-and-forward switching, the time for a whole message.
  [[nodiscard]] Ticks crossing(ChannelId channel, Bytes size) const;
  /// From the end of a crossing to the start of the next one. A limiter lets a message go on before it has crossed.
  [[nodiscard]] Ticks delay(const Channel& channel, Bytes size) const;

  /// A link's latency delays a worm but does not keep the channel busy, and nor does a fat pipe. Takes the fat pipes
  /// out of a route, and returns the time that they and all latencies add.
  Ticks take_out_flight(Route& route, std::int32_t worm_flits) const;

  /// The share of a channel's bandwidth that its credits allow.
  [[nodiscard]] Ratio credit_share(ChannelId channel) const {
    return credit_shares.empty() ? 1 : credit_shares[channel];
  }
  /// The channel as a bottleneck: itself, or its buffers if credits keep it from being busy.
  [[nodiscard]] std::string bottleneck_name(ChannelId channel) const;

  /// The random number from which the message's choices by chance follow.
  [[nodiscard]] std::uint64_t draw_for(const Message& message) const {
    return mixed(seed, message.connection == no_connection ? message.id : mixed(message.job, message.connection));
  }
  [[nodiscard]] Header header_for(const Message& message) const {
    return fabric->routing->header_of(message, draw_for(message));
  }

  /// One state per channel, for a switching rule.
  template <class State>
  [[nodiscard]] std::vector<State> states() const {
    std::vector<State> all(channels.size());
    for (std::size_t i = 0; i < all.size(); ++i) all[i].times = channels[i];
    return all;
  }

  const Fabric* fabric;
  TickScale scale;
  std::vector<ChannelTimes> channels;
  std::int32_t flits;
  Bytes flit_size;
  double pieces = 1;        ///< Those into which the rule cuts the usual message, if `Usage` counts each as a message.
  double slowest_trip = 0;  ///< In ticks. No lone message of the usual size takes longer.
  bool defers_flight = false;      ///< Whether routes go through `take_out_flight`.
  Bytes mean_size = usual_size();  ///< What a message takes of a link on average.
  /// By channel: no more of its bandwidth than this can be used, for want of credits. Empty if that is not known.
  std::vector<Ratio> credit_shares{};
  Ratio payload_share = 1;  ///< No more of what a link carries is payload.
  /// Then a message may take far longer than its links need, and alone its time follows from their speeds.
  bool has_transport = false;
  bool is_lossless = false;            ///< Links lose nothing, whatever the keys say.
  std::uint32_t virtual_networks = 1;  ///< Each has all of the rule's virtual channels to itself.
  std::uint64_t seed = 0;              ///< Of the routing's choices by chance.

 private:
  [[nodiscard]] std::int32_t count_flits(Bytes size) const;
};

}  // namespace weft
