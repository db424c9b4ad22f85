#pragma once

#include <map>
#include <queue>
#include <span>
#include <vector>

#include <boost/container/small_vector.hpp>

#include "platforms/path_finder.hpp"
#include "sim/switching/slot_pool.hpp"

namespace weft {

/// Shares the capacity of bundles max-min fairly among flows that come and go.
class MaxMin {
 public:
  /// A flow's use of a bundle.
  struct Use {
    ChannelId bundle;
    std::uint32_t place;  ///< Among the bundle's members.
    double weight;
  };
  struct Change {
    Slot flow;
    BytesPerSecond old_rate;  ///< 0 for a new flow.
  };

  explicit MaxMin(const std::vector<BytesPerSecond>& capacities);

  /// Its rate means nothing until the next solution. `lone_rate` must be finite.
  Slot add(std::span<const Share> shares, BytesPerSecond lone_rate);
  void remove(Slot slot);
  /// While it has no flows.
  void set_capacity(ChannelId bundle, BytesPerSecond capacity) { bundles_[bundle].capacity = capacity; }

  // Each returns the flows whose rates have changed, valid until the next call.
  /// Visits only the bundles of the flows that have come, gone or changed.
  const std::vector<Change>& solve();
  /// Fills all bundles from nothing, one bottleneck after another. The two cannot be mixed.
  const std::vector<Change>& solve_plainly();

  [[nodiscard]] BytesPerSecond rate(Slot slot) const { return flows_[slot].rate; }
  [[nodiscard]] const auto& uses(Slot slot) const { return flows_[slot].uses; }
  [[nodiscard]] std::size_t flows_on(ChannelId bundle) const { return bundles_[bundle].members.size(); }

 private:
  enum class State : std::uint8_t {
    watched,  ///< It does what it did before, unless a bundle that has been opened says otherwise.
    rising,   ///< It has passed its old rate.
    frozen,
  };
  struct Flow {
    BytesPerSecond rate = 0;
    BytesPerSecond ceiling = 0;         ///< Its rate if it were alone.
    std::uint64_t round = 0;            ///< The last in which it was visited. `state` holds for that one.
    ChannelId bottleneck = no_channel;  ///< A full bundle on which no flow is faster. None at its ceiling.
    State state = State::frozen;
    bool is_new = false;
    boost::container::small_vector<Use, 6> uses;
  };
  struct Member {
    Slot flow;
    std::uint32_t use;
  };
  struct Bundle {
    BytesPerSecond capacity = 0;
    BytesPerSecond load = 0;  ///< With new and rising flows at their ceilings.
    // In the round in which it was last opened: what frozen flows leave, and the weight and count of the others.
    BytesPerSecond left = 0;
    double weight = 0;
    std::uint64_t round = 0;
    std::uint32_t unfrozen = 0;
    std::uint32_t bottlenecked = 0;  ///< The flows whose bottleneck it is.
    boost::container::small_vector<Member, 1> members;

    /// Rounding may have eaten a weight that is tiny, as on the edge of a sprayed flow.
    [[nodiscard]] BytesPerSecond fair_rate() const { return left / std::max(weight, 1e-13); }
  };
  /// The level at which a bundle may fill, or a flow may reach its old rate or its ceiling.
  struct Event {
    BytesPerSecond level;
    std::uint32_t index;
    bool is_bundle;

    bool operator<(const Event& other) const { return level > other.level; }
  };

  /// The most that each flow with no rate yet could get, beside those that have one.
  [[nodiscard]] std::map<Slot, BytesPerSecond> offers_beside(const std::map<Slot, BytesPerSecond>& rates) const;
  void add_load(const Flow& flow, BytesPerSecond more);
  void open_if_overfull(const Flow& flow);
  void open(ChannelId id);
  void raise(Slot slot);
  void reach(Slot slot);
  void fill(ChannelId id);
  void freeze(Slot slot, BytesPerSecond rate, ChannelId bottleneck);
  void set_bottleneck(Flow& flow, ChannelId bottleneck);
  [[nodiscard]] bool is_frozen(const Flow& flow) const { return flow.round == round_ && flow.state == State::frozen; }

  std::vector<Bundle> bundles_;
  SlotPool<Flow> flows_;
  std::vector<Slot> added_;
  std::vector<ChannelId> relieved_;  ///< Bundles that have lost a flow.
  std::priority_queue<Event> events_;
  std::vector<Change> changes_;
  std::uint64_t round_ = 0;
  BytesPerSecond level_ = 0;
};

}  // namespace weft
