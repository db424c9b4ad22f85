// A directory at each line's home: Taniguchi, §3.3.3. docs/papers/shared-memory.md says how races are settled.

#include <algorithm>
#include <deque>
#include <map>

#include "sim/coherence/machine.hpp"

namespace weft::shared_memory {
namespace {

enum class LineState { uncached, shared, dirty };

/// Asks a home to serve an access. If `access` is null, it reports that `from` has evicted its copy.
struct Request {
  NodeId from = 0;
  Access* access = nullptr;
  Agenda::Actor processor = nullptr;
};

struct Message {
  enum class Kind { request, acknowledgement, write_back, delivered };

  Kind kind;
  Line line;
  Request request{};
};

struct Entry {
  LineState state = LineState::uncached;
  std::vector<NodeId> holders;
  std::deque<Request> requests;  ///< The first is being served.
  std::size_t awaited = 0;       ///< Acknowledgements.
};

/// A copy that has left its cache, and that its home has not yet struck off.
struct Leaving {
  Copy copy;
  Agenda::Actor waiting = nullptr;
};

class DirectoryMesh : public Protocol {
 public:
  explicit DirectoryMesh(Machine& machine) : machine_(&machine), leaving_(machine.paths.nodes()) {
    for (const std::string& host : machine.hosts)
      machine.agenda.spawn(host, [this, &inbox = inboxes_.emplace_back(machine.agenda)] { be_home(inbox); });
  }

  void serve(Access& access) override {
    machine_->spend(access, Activity::cache, machine_->parameters.cache_time);
    const Copy* copy = machine_->caches[access.node].find(access.line);
    if (copy != nullptr && (!access.is_write || copy->state == State::dirty)) return machine_->perform(access);
    if (const auto leaving = leaving_[access.node].find(access.line); leaving != leaving_[access.node].end()) {
      access.blocked = true;
      leaving->second.waiting = machine_->agenda.self();
      machine_->agenda.suspend();
      machine_->charge(access, Activity::blocked);
    }
    tell_home(access.node, {Message::Kind::request, access.line, {access.node, &access, machine_->agenda.self()}},
              false);
    machine_->agenda.suspend();
  }

  void adopt(Line line) override {
    Entry& entry = directory_[line];
    entry.state = LineState::uncached;
    entry.holders.clear();
    for (NodeId node = 0; node < machine_->paths.nodes(); ++node) {
      const Copy* copy = machine_->caches[node].find(line);
      if (copy == nullptr) continue;
      entry.state = copy->state == State::dirty ? LineState::dirty : LineState::shared;
      entry.holders.push_back(node);
    }
  }

  [[nodiscard]] std::optional<std::vector<NodeId>> listed(Line line) const override {
    const auto entry = directory_.find(line);
    return entry == directory_.end() ? std::vector<NodeId>{} : entry->second.holders;
  }

 private:
  [[noreturn]] void be_home(Inbox<Message>& inbox) {
    while (true) {
      const auto [kind, line, request] = inbox.take();
      Entry& entry = directory_[line];
      switch (kind) {
        case Message::Kind::request: enqueue(line, entry, request); break;
        case Message::Kind::write_back: reply(line, entry, Activity::write_back); break;
        case Message::Kind::acknowledgement:
          if (--entry.awaited == 0) reply(line, entry, Activity::invalidate);
          break;
        case Message::Kind::delivered:
          entry.requests.pop_front();
          serve_next(line, entry);
          break;
      }
    }
  }

  void enqueue(Line line, Entry& entry, const Request& request) {
    if (request.access != nullptr) {
      machine_->charge(*request.access, Activity::request);
      request.access->blocked = request.access->blocked || !entry.requests.empty();
    }
    entry.requests.push_back(request);
    if (entry.requests.size() == 1) serve_next(line, entry);
  }

  void serve_next(Line line, Entry& entry) {
    for (; !entry.requests.empty() && entry.requests.front().access == nullptr; entry.requests.pop_front())
      strike_off(line, entry, entry.requests.front().from);
    if (!entry.requests.empty())
      begin(line, entry, *entry.requests.front().access);
    else if (entry.state == LineState::uncached)
      directory_.erase(line);
  }

  void begin(Line line, Entry& entry, Access& access) {
    machine_->charge(access, Activity::blocked);
    // A copy that was invalidated while its upgrade was under way makes the upgrade a miss.
    access.upgraded = std::ranges::count(entry.holders, access.node) > 0;
    access.missed = !access.upgraded;
    if (entry.state == LineState::dirty) return recall(line, entry.holders.front(), access.is_write);
    const std::size_t other_copies = entry.holders.size() - (access.upgraded ? 1 : 0);
    entry.awaited = access.is_write ? other_copies : 0;
    if (entry.awaited == 0) return reply(line, entry, Activity::invalidate);
    for (const NodeId holder : entry.holders) {
      if (holder == access.node) continue;
      machine_->fibres.send_control(machine_->home_of(line), holder, [this, line, holder] {
        machine_->invalidate(holder, line);
        tell_home(holder, {Message::Kind::acknowledgement, line}, false);
      });
    }
  }

  void recall(Line line, NodeId owner, bool for_writer) {
    machine_->fibres.send_control(machine_->home_of(line), owner, [this, line, owner, for_writer] {
      Copy* copy = machine_->caches[owner].find(line);
      if (copy != nullptr)
        ++machine_->dirty_fetches;
      else
        copy = &leaving_[owner].at(line).copy;
      machine_->memory[line] = copy->version;
      copy->state = State::clean;
      if (for_writer) machine_->invalidate(owner, line);
      tell_home(owner, {Message::Kind::write_back, line}, true);
    });
  }

  /// `awaited` is what the home has waited for since it began.
  void reply(Line line, Entry& entry, Activity awaited) {
    const Request request = entry.requests.front();
    Access& access = *request.access;
    machine_->charge(access, awaited);
    if (access.is_write) entry.holders.clear();
    entry.holders.push_back(access.node);
    entry.state = access.is_write ? LineState::dirty : LineState::shared;
    const auto arrival = [this, request] { deliver(*request.access, request.processor); };
    if (access.upgraded) return machine_->fibres.send_control(machine_->home_of(line), access.node, arrival);
    machine_->agenda.after(machine_->parameters.memory_time, [this, &access, arrival] {
      machine_->charge(access, Activity::memory);
      machine_->fibres.send_line(machine_->home_of(access.line), access.node, arrival);
    });
  }

  void deliver(Access& access, Agenda::Actor processor) {
    machine_->charge(access, Activity::transfer);
    if (access.missed) {
      const Copy copy{access.line, State::clean, machine_->in_memory(access.line)};
      if (const auto victim = machine_->caches[access.node].insert(copy)) evict(access.node, *victim);
    }
    machine_->perform(access);
    machine_->agenda.wake(processor);
    inboxes_[machine_->home_of(access.line)].post({Message::Kind::delivered, access.line});
  }

  void evict(NodeId node, const Copy& victim) {
    if (victim.state == State::dirty) ++machine_->dirty_evictions;
    leaving_[node][victim.line] = {victim};
    tell_home(node, {Message::Kind::request, victim.line, {node}}, victim.state == State::dirty);
  }

  void strike_off(Line line, Entry& entry, NodeId node) {
    const Leaving left = leaving_[node].extract(line).mapped();
    if (left.copy.state == State::dirty) machine_->memory[line] = left.copy.version;
    std::erase(entry.holders, node);
    if (entry.holders.empty()) entry.state = LineState::uncached;
    if (left.waiting != nullptr) machine_->agenda.wake(left.waiting);
  }

  void tell_home(NodeId from, const Message& message, bool with_line) {
    const NodeId home = machine_->home_of(message.line);
    const auto arrival = [this, home, message] { inboxes_[home].post(message); };
    if (with_line)
      machine_->fibres.send_line(from, home, arrival);
    else
      machine_->fibres.send_control(from, home, arrival);
  }

  Machine* machine_;
  std::deque<Inbox<Message>> inboxes_;
  std::unordered_map<Line, Entry> directory_;  ///< Of all homes. Each touches its own lines alone.
  std::vector<std::map<Line, Leaving>> leaving_;
};

}  // namespace

std::unique_ptr<Protocol> directory_mesh(Machine& machine) { return std::make_unique<DirectoryMesh>(machine); }

}  // namespace weft::shared_memory
