// The rings under `detail: message`: the plain twin that ring.cpp is tested against. The token goes from actor to
// actor, and a node knows only its own cache, its own memory, and what the token brings.

#include <algorithm>
#include <cmath>
#include <deque>

#include "sim/coherence/ring_memories.hpp"

namespace weft::shared_memory {
namespace {

enum class Kind { verify, request, recall, owner_lock, owner_unlock, lock, invalidate, unlock };

/// A message on the token. It rides one lap, and its sender takes it off.
struct Rider {
  Kind kind;
  Line line;
  NodeId sender;
  /// While it rides, no other node may start a transaction on the line.
  bool claims_line = true;

  // The answers to a verify. A recall goes to that owner.
  bool is_shared = false;
  std::optional<NodeId> owner{};
  Version newest = 0;

  /// The read that a request, a recall or the owner's lock is for.
  RingMemories::Read read{};
};

using Token = std::vector<Rider>;

struct Node {
  Node(NodeId number, Agenda& agenda) : id(number), inbox(agenda) {}

  NodeId id;
  Inbox<Token> inbox;
  std::optional<Token> token;       ///< For the instant in which it is here.
  Agenda::Actor waiting = nullptr;  ///< The processor, if it waits for the token.
  std::optional<Rider> returned;    ///< The processor's last verify or lock, with its answers.
  std::optional<Line> transaction;  ///< The line that the processor has won, until its access ends.
  std::vector<Line> locked;         ///< Those with a lock or an invalidation on the token when it last passed.
};

class RingByMessage : public Protocol {
 public:
  explicit RingByMessage(Machine& machine) : machine_(&machine), hops_(machine), memories_(machine, hops_) {
    for (NodeId id = 0; id < machine.paths.nodes(); ++id)
      machine.agenda.spawn(machine.hosts[id],
                           [this, &node = nodes_.emplace_back(id, machine.agenda)] { be_interface(node); });
    nodes_.front().inbox.post({});
  }

  void serve(Access& access) override {
    Node& node = nodes_[access.node];
    if (look_up(node, access)) return machine_->perform(access);
    await_token(node, access);
    const Rider first = win_line(node, access);
    node.transaction = access.line;
    if (first.kind == Kind::verify) {
      serve_miss(node, access, first);
    } else {
      access.upgraded = true;
      write_under_lock(node, access);
    }
    node.transaction.reset();
  }

 private:
  // What a processor does.

  /// True if the node's own copy serves the access. That must wait while the line is locked.
  bool look_up(Node& node, Access& access) {
    const auto is_locked = [&] { return std::ranges::count(node.locked, access.line) > 0; };
    while (true) {
      machine_->spend(access, Activity::cache, machine_->parameters.cache_time);
      if (!machine_->hits(access)) return false;
      if (!is_locked()) return true;
      access.blocked = true;
      while (is_locked()) await_next_pass(node, access, Activity::blocked);
    }
  }

  /// Sends the transaction's first rider until no node refuses it: a lock if the node has a copy, or else a verify.
  Rider win_line(Node& node, Access& access) {
    const auto claims_it = [&](const Rider& rider) { return rider.line == access.line && rider.claims_line; };
    while (true) {
      if (std::ranges::none_of(*node.token, claims_it)) {
        const bool has_copy = cache_of(node).find(access.line) != nullptr;
        attach(node, {.kind = has_copy ? Kind::lock : Kind::verify, .line = access.line, .sender = node.id});
        sleep_until_token(node);
        if (node.returned->claims_line) {
          machine_->charge(access, has_copy ? Activity::lock : Activity::verify);
          return *node.returned;
        }
      } else {
        sleep_until_token(node);
      }
      access.blocked = true;
      machine_->charge(access, Activity::blocked);
    }
  }

  void serve_miss(Node& node, Access& access, const Rider& answers) {
    access.missed = true;
    const Version version = fetch(node, access, answers);
    const auto victim = machine_->fill(access, version, !answers.is_shared);
    if (victim && machine_->is_dirty(*victim)) memories_.evict(node.id, *victim);
    if (!access.is_write || !answers.is_shared) return machine_->perform(access);
    await_token(node, access);
    circulate(node, access, Kind::lock, Activity::lock);
    write_under_lock(node, access);
  }

  /// Asks the owner for the line, or else memory, and waits for it.
  Version fetch(Node& node, Access& access, const Rider& answers) {
    Version received = 0;
    const auto delivered = [this, &received, processor = machine_->agenda.self()](Version version) {
      received = version;
      machine_->agenda.wake(processor);
    };
    const Version newest = std::max(answers.newest, memories_.written_back(node.id, access.line));
    const RingMemories::Read read{&access, newest, delivered};
    if (answers.owner) {
      ++machine_->dirty_fetches;
      attach(node,
             {.kind = Kind::recall, .line = access.line, .sender = node.id, .owner = answers.owner, .read = read});
    } else if (memories_.memory_for(access) != node.id) {
      attach(node, {.kind = Kind::request, .line = access.line, .sender = node.id, .read = read});
    } else {
      memories_.read(read);
    }
    machine_->agenda.suspend();
    machine_->charge(access, Activity::transfer);
    return received;
  }

  void write_under_lock(Node& node, Access& access) {
    circulate(node, access, Kind::invalidate, Activity::invalidate);
    machine_->perform(access);
    circulate(node, access, Kind::unlock, Activity::unlock);
  }

  void circulate(Node& node, Access& access, Kind kind, Activity activity) {
    attach(node, {.kind = kind, .line = access.line, .sender = node.id});
    await_next_pass(node, access, activity);
  }

  void await_token(Node& node, Access& access) {
    if (!node.token) await_next_pass(node, access, Activity::token_wait);
  }

  void await_next_pass(Node& node, Access& access, Activity activity) {
    sleep_until_token(node);
    machine_->charge(access, activity);
  }

  void sleep_until_token(Node& node) {
    node.waiting = machine_->agenda.self();
    machine_->agenda.suspend();
  }

  void attach(Node& node, Rider rider) {
    machine_->fibres.attach_control();
    node.token->push_back(std::move(rider));
  }

  // What a node's interface to the ring does.

  [[noreturn]] void be_interface(Node& node) {
    Agenda& agenda = machine_->agenda;
    while (true) {
      receive(node, node.inbox.take());
      if (node.waiting != nullptr) agenda.wake(std::exchange(node.waiting, nullptr));
      // The token does not stop, but all that happens in this instant still finds it here.
      while (agenda.time_to_next_event() == 0) agenda.sleep(0);
      pass_on(node);
    }
  }

  void receive(Node& node, Token arrived) {
    node.token.emplace();
    for (Rider& rider : arrived) {
      if (rider.sender == node.id) {
        take_off(node, rider);
      } else {
        snoop(node, rider);
        node.token->push_back(std::move(rider));
      }
    }
    node.locked.clear();
    for (const Rider& rider : *node.token)
      if (rider.kind == Kind::lock || rider.kind == Kind::invalidate || rider.kind == Kind::owner_lock)
        node.locked.push_back(rider.line);
  }

  void snoop(Node& node, Rider& rider) {
    // Between its riders, a transaction does not show on the token. So its node refuses those that would start another.
    const bool starts_transaction = rider.kind == Kind::verify || rider.kind == Kind::lock;
    if (starts_transaction && node.transaction == rider.line) rider.claims_line = false;

    if (rider.kind == Kind::verify) {
      answer_verify(node, rider);
    } else if (rider.kind == Kind::request && memories_.memory_for(*rider.read.access) == node.id) {
      machine_->charge(*rider.read.access, Activity::request);
      memories_.read(rider.read);
    } else if (rider.kind == Kind::recall && rider.owner == node.id) {
      attach(node, {.kind = Kind::owner_lock, .line = rider.line, .sender = node.id, .read = rider.read});
    } else if (rider.kind == Kind::invalidate) {
      machine_->snoop(node.id, rider.line, Event::invalidation);
    }
  }

  /// A clean copy takes it for a read at once. A dirty one waits until it is asked for.
  void answer_verify(Node& node, Rider& rider) {
    rider.newest = std::max(rider.newest, memories_.written_back(node.id, rider.line));
    Copy* copy = cache_of(node).find(rider.line);
    if (copy == nullptr) return;
    rider.is_shared = true;
    if (machine_->is_dirty(*copy))
      rider.owner = node.id;
    else
      machine_->apply(*copy, Event::other_read);
  }

  void take_off(Node& node, const Rider& rider) {
    if (rider.kind == Kind::verify || rider.kind == Kind::lock) node.returned = rider;
    if (rider.kind != Kind::owner_lock) return;
    // If the owner has evicted the line meanwhile, it sends again what it sent then.
    Copy* copy = cache_of(node).find(rider.line);
    const Version version = copy != nullptr ? copy->version : memories_.written_back(node.id, rider.line);
    if (copy != nullptr && machine_->apply(*copy, Event::other_read) == Action::supply)
      memories_.supply(node.id, version, rider.read);
    else
      memories_.write_back(node.id, version, rider.read);
    attach(node, {.kind = Kind::owner_unlock, .line = rider.line, .sender = node.id, .claims_line = false});
  }

  void pass_on(Node& node) {
    Token token = *std::exchange(node.token, std::nullopt);
    if (token.empty() && is_idle()) {
      // Its laps are all alike until something happens, so whole ones are skipped. The margin is for rounding.
      const Seconds quiet = machine_->agenda.time_to_next_event();
      if (quiet == infinity) return;
      machine_->agenda.sleep(std::floor((1 - 1e-12) * quiet / hops_.lap()) * hops_.lap());
    }
    in_flight_ = std::move(token);
    hops_.carry_token(node.id, [this, next = hops_.next(node.id)] { nodes_[next].inbox.post(std::move(in_flight_)); });
  }

  /// Whether an empty token would change nothing at any node.
  [[nodiscard]] bool is_idle() const {
    return std::ranges::all_of(nodes_, [](const Node& node) { return node.waiting == nullptr && node.locked.empty(); });
  }

  Cache& cache_of(const Node& node) { return machine_->caches[node.id]; }

  Machine* machine_;
  RingHops hops_;
  RingMemories memories_;
  std::deque<Node> nodes_;
  Token in_flight_;
};

}  // namespace

std::unique_ptr<Protocol> ring_by_message(Machine& machine) { return std::make_unique<RingByMessage>(machine); }

}  // namespace weft::shared_memory
