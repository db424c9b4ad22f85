#pragma once

#include <vector>

#include "core/router_settings.hpp"
#include "sim/router/work_list.hpp"

namespace weft {

/// The allocators of all routers as one: requests of different routers share no input and no output. An arbiter serves
/// the first number at or after its pointer, round and round, and moves the pointer past a winner. Each request bids
/// its distance from that pointer, so the work grows with the requests and not with the ports.
class Allocation {
 public:
  Allocation(Allocator kind, std::size_t passes, std::size_t inputs, std::size_t outputs)
      : inputs_first_(kind == Allocator::separable), passes_(passes), inputs_(inputs), outputs_(outputs) {}

  /// `vc` tells apart the requests between one input and one output.
  struct Request {
    std::uint32_t input;
    std::uint32_t output;
    std::uint32_t vc;
    std::uint32_t owner;  ///< For the caller.
  };

  /// Keeps only the winners.
  void allocate(WorkList<Request>& requests) {
    if (requests.empty()) return;
    if (passes_ > 1) copy(requests, left_);
    keep_winners(requests);
    for (const Request& winner : requests) {
      inputs_[winner.input].pointer = winner.output + 1;
      inputs_[winner.input].vc_pointer = winner.vc + 1;
      outputs_[winner.output].pointer = winner.input + 1;
    }
    if (passes_ > 1) add_further_passes(requests);
  }

 private:
  static void copy(WorkList<Request>& from, WorkList<Request>& to) {
    to.clear();
    for (const Request& request : from) to.push(request);
  }

  /// As in McKeown's iSLIP, these move no pointer among ports, or a request could starve.
  void add_further_passes(WorkList<Request>& winners) {
    copy(winners, pass_);
    for (std::size_t pass = 1; pass < passes_ && !pass_.empty(); ++pass) {
      const std::uint64_t matched = next_round();
      for (const Request& winner : pass_) inputs_[winner.input].best = outputs_[winner.output].best = matched;
      left_.keep_if([&](const Request& request) {
        return inputs_[request.input].best != matched && outputs_[request.output].best != matched;
      });
      copy(left_, pass_);
      keep_winners(pass_);
      for (const Request& winner : pass_) {
        inputs_[winner.input].vc_pointer = winner.vc + 1;
        winners.push(winner);
      }
    }
  }

  struct Arbiter {
    std::uint64_t best = ~std::uint64_t{0};
    std::uint32_t pointer = 0;
    std::uint32_t vc_pointer = 0;
  };

  /// The upper bits of a round's bids. They fall from round to round, so that no arbiter need clear its last bid.
  std::uint64_t next_round() {
    constexpr std::uint64_t one_round = std::uint64_t{1} << 40U;
    if (round_ == 0)
      for (auto* side : {&inputs_, &outputs_})
        for (Arbiter& arbiter : *side) arbiter.best = Arbiter{}.best;
    return round_ -= one_round;
  }

  void keep_winners(WorkList<Request>& requests) {
    const std::uint64_t round = next_round();
    const auto at_input = [round, all = inputs_.data()](const Request& request) {
      Arbiter& arbiter = all[request.input];
      return std::pair{&arbiter.best, round | std::uint64_t{request.output - arbiter.pointer} << 8U |
                                          static_cast<std::uint8_t>(request.vc - arbiter.vc_pointer)};
    };
    const auto at_output = [round, all = outputs_.data()](const Request& request) {
      Arbiter& arbiter = all[request.output];
      return std::pair{&arbiter.best, round | (request.input - arbiter.pointer)};
    };
    if (inputs_first_)
      arbitrate(requests, at_input, at_output);
    else
      arbitrate(requests, at_output, at_input);
  }

  /// Each side gives the best bid at a request's arbiter, and the request's own.
  static void arbitrate(WorkList<Request>& requests, const auto& first_side, const auto& second_side) {
    for (const Request& request : requests) {
      const auto [best, bid] = first_side(request);
      *best = std::min(*best, bid);
    }
    requests.keep_if([&](const Request& request) {
      const auto [first_best, first_bid] = first_side(request);
      const bool has_lost = *first_best != first_bid;
      const auto [best, bid] = second_side(request);
      *best = std::min(*best, bid | (0 - static_cast<std::uint64_t>(has_lost)));
      return !has_lost;
    });
    requests.keep_if([&](const Request& request) {
      const auto [best, bid] = second_side(request);
      return *best == bid;
    });
  }

  std::uint64_t round_ = 0;
  bool inputs_first_;
  std::size_t passes_;
  WorkList<Request> left_;  ///< For further passes.
  WorkList<Request> pass_;
  std::vector<Arbiter> inputs_;
  std::vector<Arbiter> outputs_;
};

}  // namespace weft
