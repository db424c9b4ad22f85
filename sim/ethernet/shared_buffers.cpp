#include "sim/ethernet/shared_buffers.hpp"

#include "platforms/topologies/servers.hpp"

namespace weft::ethernet {
namespace {

constexpr Bytes usual_buffer = 32 * 1024 * 1024;

/// After the packet that sets a pause off, the pause frame may wait for a packet, and then find another just begun.
Bytes headroom_for(const Channel& channel, const Design& design) {
  const Bytes packet = std::max({design.framing.full_packet(), design.framing.ack, design.settings.pause_size});
  const Bytes safe =
      2 * channel.bandwidth * (channel.delay + design.switch_delay) + 3 * packet + design.settings.pause_size;
  return std::ceil(design.settings.headroom.value_or(std::max(safe, 3 * channel.bandwidth * channel.delay)));
}

}  // namespace

bool is_host(const Fabric& fabric, std::uint32_t vertex) {
  return vertex < fabric.nodes.size() + (fabric.servers ? fabric.nodes.size() / fabric.servers->gpus : 0);
}

SharedBuffers::SharedBuffers(const Fabric& fabric, const Design& design)
    : reserve_(std::ceil(design.settings.reserve)),
      pause_share_(design.settings.pause_share),
      resume_offset_(design.settings.resume_offset),
      inputs_(fabric.channels.size()) {
  std::vector<Bytes> set_aside(fabric.wiring->size());
  for (const Wiring::Connection& link : fabric.wiring->connections()) {
    if (is_host(fabric, link.to)) continue;
    inputs_[link.channel] = {.headroom = headroom_for(fabric.channels[link.channel], design), .at = link.to};
    set_aside[link.to] += reserve_ + inputs_[link.channel].headroom;
  }
  least_size_ = std::ranges::max(set_aside);
  for (const Bytes own : set_aside)
    free_.push_back(design.settings.buffer_size.value_or(std::max(usual_buffer, 2 * own)) - own);
}

void SharedBuffers::hold(Input& input, Bytes more) {
  free_[input.at] += share_of(input);
  input.held += more;
  free_[input.at] -= share_of(input);
}

bool SharedBuffers::admit(ChannelId channel, Bytes size) {
  Input& input = inputs_[channel];
  const Bytes share = input.held + size - reserve_;
  const bool is_held = share <= std::min(threshold(input), share_of(input) + free_[input.at]);
  if (!is_held && input.in_headroom + size > input.headroom) {
    // An input that holds nothing would never resume.
    input.wants_pause = input.held + input.in_headroom > 0;
    return false;
  }
  if (is_held)
    hold(input, size);
  else
    input.in_headroom += size;
  if (input.in_headroom > 0 || (share_of(input) > 0 && share_of(input) >= threshold(input))) input.wants_pause = true;
  return true;
}

void SharedBuffers::release(ChannelId channel, Bytes size) {
  Input& input = inputs_[channel];
  const Bytes from_headroom = std::min(input.in_headroom, size);
  input.in_headroom -= from_headroom;
  hold(input, from_headroom - size);
  if (input.in_headroom == 0 && (share_of(input) == 0 || share_of(input) + resume_offset_ <= threshold(input)))
    input.wants_pause = false;
}

}  // namespace weft::ethernet
