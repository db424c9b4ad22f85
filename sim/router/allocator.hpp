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
      for (const Request& request : left_) inputs_[request.input].best = outputs_[request.output].best = no_bid;
      for (const Request& winner : pass_) inputs_[winner.input].best = outputs_[winner.output].best = 0;
      left_.keep_if([&](const Request& request) {
        return inputs_[request.input].best == no_bid && outputs_[request.output].best == no_bid;
      });
      copy(left_, pass_);
      keep_winners(pass_);
      for (const Request& winner : pass_) {
        inputs_[winner.input].vc_pointer = winner.vc + 1;
        winners.push(winner);
      }
    }
  }

  void keep_winners(WorkList<Request>& requests) {
    const auto at_inputs = [&] {
      arbitrate(requests, inputs_, &Request::input, [](const Request& request, const Arbiter& arbiter) {
        return std::uint64_t{request.output - arbiter.pointer} << 8U |
               static_cast<std::uint8_t>(request.vc - arbiter.vc_pointer);
      });
    };
    if (inputs_first_) at_inputs();
    arbitrate(requests, outputs_, &Request::output,
              [](const Request& request, const Arbiter& arbiter) { return request.input - arbiter.pointer; });
    if (!inputs_first_) at_inputs();
  }

  static constexpr std::uint64_t no_bid = ~std::uint64_t{0};
  struct Arbiter {
    std::uint64_t best = no_bid;
    std::uint32_t pointer = 0;
    std::uint32_t vc_pointer = 0;
  };

  template <class Bid>
  static void arbitrate(WorkList<Request>& requests, std::vector<Arbiter>& arbiters, std::uint32_t Request::* place,
                        const Bid& bid) {
    Arbiter* const all = arbiters.data();
    // An arbiter's last bid is cleared only now, as several requests may have had to see it.
    for (const Request& request : requests) all[request.*place].best = no_bid;
    for (const Request& request : requests) {
      Arbiter& arbiter = all[request.*place];
      arbiter.best = std::min<std::uint64_t>(arbiter.best, bid(request, arbiter));
    }
    requests.keep_if(
        [&](const Request& request) { return all[request.*place].best == bid(request, all[request.*place]); });
  }

  bool inputs_first_;
  std::size_t passes_;
  WorkList<Request> left_;  ///< For further passes.
  WorkList<Request> pass_;
  std::vector<Arbiter> inputs_;
  std::vector<Arbiter> outputs_;
};

}  // namespace weft
