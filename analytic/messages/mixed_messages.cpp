#include "analytic/messages/mixed_messages.hpp"

#include <array>
#include <cmath>
#include <memory>
#include <numeric>

#include "analytic/rules/rule_models.hpp"
#include "analytic/theory/bisection.hpp"
#include "platforms/systems/network.hpp"

namespace weft::network {
namespace {

constexpr PerSecond next_to_nothing = 1e-9;
constexpr std::size_t steps_to_limit = 40;

Parameters with_size(Parameters parameters, Bytes size) {
  parameters.message_size = parameters.padded(size) * (parameters.has_flits() ? 1 - 1e-13 : 1);
  return parameters;
}

/// Networks that carry unequal shares of the bytes are worth fewer equal ones.
double networks_worth(const MessageMix& mix, const Parameters& parameters) {
  std::array<Bytes, most_virtual_networks> bytes{};
  for (const MessageMix::Kind& kind : mix.kinds) bytes.at(kind.network) += kind.weight * parameters.padded(kind.size);
  return std::pow(std::reduce(bytes.begin(), bytes.end()), 2) /
         std::inner_product(bytes.begin(), bytes.end(), bytes.begin(), 0.0);
}

/// Two stored messages that leave a link one after the other are only as far apart as the second is long.
Ratio share_that_stays_spaced(const MessageMix& mix) {
  const auto ahead_of_any = [&](const MessageMix::Kind& first) {
    return mix.mean_of([&](const MessageMix::Kind& second) { return std::pow(std::min(first.size, second.size), 2); });
  };
  return mix.mean_of(ahead_of_any) / mix.mean_of([](const MessageMix::Kind& kind) { return kind.size * kind.size; });
}

/// At light load, a stored message waits at the next link for what the one before it is longer, if it has queued behind
/// that one, and for a part of that if it has just missed it. This is that wait over the one in an independent queue.
double wait_in_convoys(const MessageMix& mix) {
  const auto behind = [&](const MessageMix::Kind& first) {
    return mix.mean_of([&](const MessageMix::Kind& second) {
      const Bytes longer = std::max(0.0, first.size - second.size);
      return 2 * first.size * longer + longer * longer;
    });
  };
  return mix.mean_of(behind) / mix.mean_of([](const MessageMix::Kind& kind) { return kind.size * kind.size; });
}

/// Its kinds grow rarer toward the largest sizes, as those cause most of the waits.
MessageMix mix_of(const MessageSizes& sizes) {
  constexpr int kinds = 256;
  const auto share_below = [](double kind) { return 1 - std::pow(1 - kind / kinds, 3); };
  MessageMix mix;
  for (int kind = 0; kind < kinds; ++kind)
    mix.kinds.push_back({sizes.quantile(share_below(kind + 0.5)), share_below(kind + 1) - share_below(kind), 0});
  return mix;
}

double latency_or_infinity(const Prediction& prediction) {
  const auto found = prediction.metrics.find("latency");
  return found == prediction.metrics.end() ? infinity : found->second;
}

}  // namespace

MixedMessages::MixedMessages(const Parameters& parameters, const Fabric& fabric, Traffic traffic, const MessageMix& mix)
    : has_bursts_(traffic.bursts.has_value()) {
  const auto padded = [&](const MessageMix::Kind& kind) { return parameters.padded(kind.size); };
  const Bytes mean = mix.mean_of(padded);
  // The size of the message that a random byte is in.
  const Bytes of_byte = mix.mean_of([&](const MessageMix::Kind& kind) { return std::pow(padded(kind), 2); }) / mean;
  const Bytes flit = parameters.largest_flit;
  const Bytes size = parameters.has_flits() ? std::max(1.0, std::round(of_byte / flit)) * flit : of_byte;
  Parameters stand_in = with_size(parameters, size);
  if (traffic.bursts) traffic.bursts->messages *= mean / size;
  // Where the pieces of messages take turns, each message waits once for each of its pieces.
  const SwitchingKind::Piece piece = parameters.switching->piece;
  const auto packets = [&](Bytes bytes) { return std::ceil(bytes / parameters.packet_size); };
  wait_scale_ = of_byte / size;
  if (piece == SwitchingKind::Piece::fluid || parameters.has_transport())
    wait_scale_ = mean / size;
  else if (piece == SwitchingKind::Piece::packet)
    wait_scale_ = mix.mean_of([&](const MessageMix::Kind& kind) { return packets(kind.size); }) / packets(size);

  const PerSecond capacity = link_capacity(stand_in, fabric, traffic);
  if (parameters.has_virtual_channels()) {
    const double vcs = virtual_channels(parameters, fabric) * networks_worth(mix, parameters);
    for (const double whole : {std::floor(vcs), std::floor(vcs) + 1}) {
      stand_in.virtual_channels = static_cast<std::size_t>(whole);
      if (const Ratio weight = 1 - std::abs(vcs - whole); weight > 1e-6)
        add_part(weight, refined_traffic(stand_in, fabric, traffic), capacity);
    }
  } else {
    const Ratio spaced = piece == SwitchingKind::Piece::stored_message ? share_that_stays_spaced(mix) : 1;
    add_part(spaced, refined_traffic(stand_in, fabric, traffic), capacity);
    if (spaced < 1 && refusal_.empty()) {
      add_part(1 - spaced, independent_links(stand_in, fabric, traffic), capacity);
      parts_.front().weight_of_bursts = 1;
      parts_.back().gain_at_light_load = wait_in_convoys(mix) - (1 - spaced);
      parts_.front().gain_at_light_load = -parts_.back().gain_at_light_load;
    }
  }
  limit_ = efficiency_ * capacity * size / mean;
}

void MixedMessages::add_part(Ratio weight, const Curve& curve, PerSecond capacity) {
  const Prediction idle = curve(next_to_nothing);
  if (!idle.refusal.empty()) {
    refusal_ = idle.refusal;
    return;
  }
  const auto is_stable = [&](Ratio share) {
    return std::isfinite(latency_or_infinity(curve(share * capacity))) ? 1 : 0;
  };
  const Ratio efficiency = bracket_of_root(is_stable, 0, 1, 1e-3).first;
  parts_.push_back({weight, curve, idle.metrics.at("latency"), efficiency * capacity, weight});
  efficiency_ += weight * efficiency;
}

// A wait goes nearly as share / (1 − share), so what is left after that is smooth.
MixedMessages::Waits MixedMessages::waits(PerSecond rate) const {
  const Ratio share = rate / limit_;
  if (!(share < 1)) return {infinity, infinity};
  const double place = std::clamp(share * steps_to_limit, 1.0, steps_to_limit - 1.0);
  const auto below = std::min(static_cast<std::size_t>(place), steps_to_limit - 2);
  const auto between = [&](Seconds Waits::* part) {
    const auto smooth = [&](std::size_t step) {
      return waits_at(step).*part * static_cast<double>(steps_to_limit - step) / static_cast<double>(step);
    };
    return std::lerp(smooth(below), smooth(below + 1), place - static_cast<double>(below)) * share / (1 - share);
  };
  const Waits found{between(&Waits::source), between(&Waits::on_the_way)};
  return std::isfinite(found.total()) ? found : Waits{infinity, infinity};
}

const MixedMessages::Waits& MixedMessages::waits_at(std::size_t step) const {
  const auto [entry, is_new] = known_.try_emplace(step, Waits{0, 0});
  Waits& sum = entry->second;
  if (!is_new) return sum;
  const Ratio share = static_cast<double>(step) / steps_to_limit;
  for (const Part& part : parts_) {
    Prediction prediction = part.curve(share * part.limit);
    const auto finish = prediction.finish;
    const auto waits_now = [&] {
      const auto at_source = prediction.metrics.find("source_wait");
      const Seconds source = at_source == prediction.metrics.end() ? 0 : at_source->second;
      return Waits{source, std::max(0.0, latency_or_infinity(prediction) - part.lone - source)};
    };
    const auto add = [&](double weight, Waits waits) {
      sum = {sum.source + weight * wait_scale_ * waits.source,
             sum.on_the_way + weight * wait_scale_ * waits.on_the_way};
    };
    if (std::isinf(latency_or_infinity(prediction))) return sum = {infinity, infinity};
    const Waits steady = waits_now();
    add(part.weight + part.gain_at_light_load * (1 - share), steady);
    // The waits for bursts are left to the end, and so are all those of shared links.
    if (!finish || (!has_bursts_ && steady.total() > 0)) continue;
    finish(prediction);
    add(part.weight_of_bursts, {waits_now().source - steady.source, waits_now().on_the_way - steady.on_the_way});
  }
  return sum;
}

Curve refined_with_sizes(const Parameters& parameters, const Fabric& fabric, const Traffic& given) {
  if (!given.sizes || !given.sizes->varies() || !kind_named<RuleModels>(parameters.switching->name)->takes_one_size)
    return refined_traffic(parameters, fabric, given);
  const MessageMix mix = mix_of(*given.sizes);
  Traffic traffic = given;
  traffic.sizes.reset();
  const auto model = std::make_shared<MixedMessages>(parameters, fabric, traffic, mix);
  if (!model->refusal().empty()) return no_prediction(model->refusal());
  // A lone message's time is nearly linear in its size.
  const auto lone_at = [&](Bytes size) { return lone_latency(refined_traffic, parameters, fabric, traffic, size); };
  const Bytes mean = mix.mean_of([&](const MessageMix::Kind& kind) { return parameters.padded(kind.size); });
  const Bytes above = parameters.padded(mean);
  const Seconds lone = above > mean ? std::lerp(lone_at(above), lone_at(above - parameters.largest_flit),
                                                (above - mean) / parameters.largest_flit)
                                    : lone_at(mean);
  return [model, lone, links = independent_links(with_size(parameters, mean), fabric, traffic),
          scale = mean / above](PerSecond rate) {
    const auto [source, on_the_way] = model->waits(rate);
    Prediction prediction =
        MessageLatency{.internal = {.source_wait = source, .blocking = on_the_way, .transfer = lone},
                       .internal_share = 1}
            .prediction({});
    std::ranges::copy_if(links(rate * scale).details, std::back_inserter(prediction.details),
                         [](const Detail& row) { return row.table == tables::bottleneck; });
    return prediction;
  };
}

Seconds lone_latency(TrafficModel model, Parameters parameters, const Fabric& fabric, const Traffic& traffic,
                     Bytes size) {
  return latency_or_infinity(model(with_size(std::move(parameters), size), fabric, traffic)(next_to_nothing));
}

}  // namespace weft::network
