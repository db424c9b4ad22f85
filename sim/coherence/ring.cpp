// Snooping by a token: Taniguchi, §3.3.1 and §3.3.2. docs/papers/shared-memory.md says how races are settled.
// This is the fast path: the token's place is worked out from the clock, and a snoop reads all caches at once.
// ring_by_message.cpp runs the same protocol message by message.

#include <algorithm>

#include "sim/coherence/machine.hpp"

namespace weft::shared_memory {
namespace {

class SnoopingRing : public Protocol {
 public:
  explicit SnoopingRing(Machine& machine)
      : machine_(&machine), has_homes_(machine.parameters.architecture == Architecture::ring_numa) {}

  void serve(Access& access) override {
    // After a lost race, the next wait for the token is part of what the race has cost.
    for (Activity wait = Activity::token_wait; !attempt(access, wait); wait = Activity::blocked) {
      access.blocked = true;
      busy_[access.line].waiting.push_back(machine_->agenda.self());
      machine_->agenda.suspend();
      machine_->charge(access, Activity::blocked);
    }
  }

 private:
  /// It holds at each node from when the lock passes there until the unlock does.
  struct Lock {
    NodeId sender;
    Instant sent;
    Seconds lasts;
  };

  /// A line with a transaction under way, or with the write-back of an eviction.
  struct Busy {
    int users = 0;
    std::optional<Lock> lock;
    std::vector<Agenda::Actor> waiting;
  };

  /// What a verify message brings back.
  struct Snoop {
    bool is_shared = false;
    std::optional<NodeId> owner{};
  };

  /// False if the line was busy, and the access must start again. The wait for the token is booked under `wait`.
  bool attempt(Access& access, Activity wait) {
    if (look_up(access)) {
      machine_->perform(access);
      return true;
    }
    await_token(access, wait);
    if (busy_.contains(access.line)) return false;
    ++busy_[access.line].users;
    if (own_copy(access) != nullptr) {
      access.upgraded = true;
      write_and_invalidate(access);
    } else {
      serve_miss(access);
    }
    release(access.line);
    return true;
  }

  /// True if the node's own copy serves the access. That must wait while the line is locked.
  bool look_up(Access& access) {
    while (true) {
      machine_->spend(access, Activity::cache, machine_->parameters.cache_time);
      if (!machine_->hits(access)) return false;
      const Seconds wait = until_unlocked(access);
      if (wait == 0) return true;
      access.blocked = true;
      machine_->spend(access, Activity::blocked, wait);
    }
  }

  /// 0 if the line is not locked at this node.
  [[nodiscard]] Seconds until_unlocked(const Access& access) const {
    const auto busy = busy_.find(access.line);
    if (busy == busy_.end() || !busy->second.lock) return 0;
    const Lock& lock = *busy->second.lock;
    const Seconds since_passing = machine_->agenda.now() - lock.sent - machine_->paths(lock.sender, access.node).time;
    return since_passing < 0 ? 0 : std::max(0.0, lock.lasts - since_passing);
  }

  void serve_miss(Access& access) {
    access.missed = true;
    circulate(access, Activity::verify);
    const Snoop others = snoop(access.line);
    const std::optional<Version> supplied = others.owner ? fetch_from_owner(access, *others.owner) : std::nullopt;
    if (!others.owner) fetch_from_memory(access);
    install(access, supplied ? *supplied : machine_->in_memory(access.line), !others.is_shared);
    if (access.is_write && others.is_shared) {
      await_token(access, Activity::token_wait);
      write_and_invalidate(access);
    } else {
      machine_->perform(access);
    }
  }

  void fetch_from_memory(Access& access) {
    if (const NodeId home = memory_for(access); home != access.node) {
      machine_->fibres.attach_control();
      machine_->spend(access, Activity::request, machine_->paths(access.node, home).time);
    }
    read_memory(access);
  }

  /// Returns the line if the owner has supplied it, and it has not come by way of memory.
  std::optional<Version> fetch_from_owner(Access& access, NodeId owner) {
    ++machine_->dirty_fetches;
    machine_->fibres.attach_control();
    machine_->spend(access, Activity::write_back, machine_->paths(access.node, owner).time);
    busy_[access.line].lock = Lock{owner, machine_->agenda.now(), machine_->paths.lap()};
    circulate(access, Activity::write_back);
    // If the owner has evicted the line meanwhile, memory has it already.
    if (Copy* copy = machine_->caches[owner].find(access.line)) {
      const Version version = copy->version;
      if (machine_->apply(*copy, Event::other_read) == Action::supply) {
        carry_line(access, Activity::transfer, owner, access.node);
        machine_->fibres.attach_control();
        return version;
      }
      machine_->memory[access.line] = version;
    }
    carry_line(access, Activity::write_back, owner, memory_for(access));
    if (!has_homes_) machine_->fibres.pass_line(access.node, machine_->paths.before(owner), [] {});
    machine_->fibres.attach_control();  // The owner's unlock, which follows the line.
    read_memory(access);
    return {};
  }

  void read_memory(Access& access) {
    machine_->spend(access, Activity::memory, machine_->parameters.memory_time);
    carry_line(access, Activity::transfer, memory_for(access), access.node);
  }

  void write_and_invalidate(Access& access) {
    const Seconds lap = machine_->paths.lap();
    busy_[access.line].lock = Lock{access.node, machine_->agenda.now(), 2 * lap};
    circulate(access, Activity::lock);
    for (NodeId node = 0; node < machine_->paths.nodes(); ++node) {
      if (node == access.node || machine_->caches[node].find(access.line) == nullptr) continue;
      // Rounding must not put the invalidation of the last node after the end of the lap.
      const Seconds reached = std::min(machine_->paths(access.node, node).time, lap);
      machine_->agenda.after(reached,
                             [this, node, line = access.line] { machine_->snoop(node, line, Event::invalidation); });
    }
    circulate(access, Activity::invalidate);
    machine_->perform(access);
    circulate(access, Activity::unlock);
  }

  void install(const Access& access, Version version, bool is_alone) {
    const auto victim = machine_->fill(access, version, is_alone);
    if (!victim || !machine_->is_dirty(*victim)) return;
    const Line line = victim->line;
    machine_->memory[line] = victim->version;
    ++busy_[line].users;
    // Without homes, the line goes to the memories of all other nodes.
    const NodeId last = has_homes_ ? machine_->home_of(line) : machine_->paths.before(access.node);
    machine_->fibres.send_line(access.node, last, [this, line] { release(line); });
  }

  void release(Line line) {
    const auto busy = busy_.find(line);
    if (--busy->second.users > 0) return;
    for (Agenda::Actor actor : busy->second.waiting) machine_->agenda.wake(actor);
    busy_.erase(busy);
  }

  /// The token left node 0 at time 0 and never stops, so its place follows from the clock.
  void await_token(Access& access, Activity activity) {
    const Seconds lap = machine_->paths.lap();
    const Instant now = machine_->agenda.now();
    const Seconds on_to_node_0 = lap - machine_->paths(0, access.node).time;
    const Seconds since_passing = lap > 0 ? (now + on_to_node_0).phase(lap) : 0;
    // The hops of a lap, added up in another order, differ from it by rounding.
    const Seconds rounding = 1e-15 * machine_->paths.nodes() * lap + now.resolution();
    machine_->spend(access, activity, since_passing <= rounding ? 0 : lap - since_passing);
  }

  void circulate(Access& access, Activity activity) {
    machine_->fibres.attach_control();
    machine_->spend(access, activity, machine_->paths.lap());
  }

  void carry_line(Access& access, Activity activity, NodeId from, NodeId to) {
    if (from == to) return;
    machine_->fibres.send_line(from, to, [this, actor = machine_->agenda.self()] { machine_->agenda.wake(actor); });
    machine_->agenda.suspend();
    machine_->charge(access, activity);
  }

  /// A clean copy takes the verify for a read at once. A dirty one waits until it is asked for.
  Snoop snoop(Line line) {
    Snoop found;
    for (NodeId node = 0; node < machine_->paths.nodes(); ++node) {
      Copy* copy = machine_->caches[node].find(line);
      if (copy == nullptr) continue;
      found.is_shared = true;
      if (machine_->is_dirty(*copy))
        found.owner = node;
      else
        machine_->apply(*copy, Event::other_read);
    }
    return found;
  }

  [[nodiscard]] const Copy* own_copy(const Access& access) const {
    return machine_->caches[access.node].find(access.line);
  }
  [[nodiscard]] NodeId memory_for(const Access& access) const {
    return has_homes_ ? machine_->home_of(access.line) : access.node;
  }

  Machine* machine_;
  bool has_homes_;
  std::unordered_map<Line, Busy> busy_;
};

}  // namespace

std::unique_ptr<Protocol> snooping_ring(Machine& machine) { return std::make_unique<SnoopingRing>(machine); }

}  // namespace weft::shared_memory
