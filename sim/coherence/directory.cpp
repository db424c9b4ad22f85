// A directory at each line's home: Taniguchi, §3.3.3. docs/papers/shared-memory.md says how races are settled.
// No step rests on the order in which two messages arrive.

#include <algorithm>
#include <deque>
#include <map>

#include "sim/coherence/machine.hpp"

namespace weft::shared_memory {
namespace {

/// What a node tells a home.
struct Note {
  enum class Kind { request, eviction, acknowledgement, owners_answer, delivered };

  Kind kind;
  Line line;
  NodeId from;
  Access* access = nullptr;          ///< Of a request.
  std::optional<Version> written{};  ///< The line, if it is written back.
};

struct Entry {
  HomeState state = HomeState::uncached;
  std::vector<NodeId> holders;
  NodeId owner = 0;            ///< Under `exclusive` and `owned`.
  std::vector<Note> requests;  ///< And evictions. The first is being served.
  HomeTable::Row row{};        ///< Of that request.
  std::size_t awaited = 0;     ///< Acknowledgements.
  bool is_adopted = false;     ///< While its last transaction was ending.

  void end_transaction(NodeId node) {
    state = row.next;
    if (state == HomeState::exclusive) holders = {owner = node};
  }

  [[nodiscard]] bool is_owned_by(NodeId node) const {
    return owner == node && (state == HomeState::exclusive || state == HomeState::owned);
  }
};

/// A copy that has left its cache, and whose home has not yet said that it is struck off.
struct Leaving {
  Copy copy;
  Access* waiting = nullptr;
};

class Directory : public Protocol {
 public:
  explicit Directory(Machine& machine)
      : machine_(&machine), resumes_(machine.paths.nodes()), leaving_(machine.paths.nodes()) {
    if (machine.parameters.detail != Granularity::message) return;
    for (const std::string& host : machine.hosts)
      machine.agenda.spawn(host, [this, &inbox = inboxes_.emplace_back(machine.agenda)] {
        while (true) receive(inbox.take());
      });
  }

  void serve(Access& access) override {
    machine_->spend(access, Activity::cache, machine_->parameters.cache_time);
    if (machine_->hits(access)) return machine_->perform(access);
    resumes_[access.node] = [this, processor = machine_->agenda.self()] { machine_->agenda.wake(processor); };
    request(access);
    machine_->agenda.suspend();
  }

  [[nodiscard]] bool can_start() const override { return inboxes_.empty(); }

  void start(Access& access, const std::function<void()>& ended) override {
    if (machine_->hits(access)) {
      machine_->perform(access);
      return ended();
    }
    resumes_[access.node] = [this, &ended] { machine_->agenda.after(0, ended); };
    request(access);
  }

  void adopt(Line line) override {
    Entry& entry = directory_[line];
    entry.state = HomeState::uncached;
    entry.holders.clear();
    entry.is_adopted = !entry.requests.empty();
    for (NodeId node = 0; node < machine_->paths.nodes(); ++node) {
      const Copy* copy = machine_->caches[node].find(line);
      if (copy == nullptr) continue;
      entry.holders.push_back(node);
      if (copy->state == State::shared) {
        entry.state = std::max(entry.state, HomeState::shared);
      } else {
        entry.state = copy->state == State::owned ? HomeState::owned : HomeState::exclusive;
        entry.owner = node;
      }
    }
  }

  [[nodiscard]] std::optional<std::vector<NodeId>> listed(Line line) const override {
    const auto entry = directory_.find(line);
    return entry == directory_.end() ? std::vector<NodeId>{} : entry->second.holders;
  }

 private:
  // What a cache does.

  void request(Access& access) {
    if (const auto leaving = leaving_[access.node].find(access.line); leaving != leaving_[access.node].end()) {
      access.blocked = true;
      leaving->second.waiting = &access;
      return;
    }
    tell_home(MessageClass::request, {Note::Kind::request, access.line, access.node, &access});
  }

  /// On its copy, in the cache or on its way out.
  std::pair<Action, Version> snoop(NodeId node, Line line, Event event) {
    if (const Copy* copy = machine_->caches[node].find(line)) {
      const Version version = copy->version;
      if (event != Event::invalidation && machine_->is_dirty(*copy)) ++machine_->dirty_fetches;
      return {machine_->snoop(node, line, event), version};
    }
    Copy& copy = leaving_[node].at(line).copy;
    return {machine_->apply(copy, event), copy.version};
  }

  void answer_as_owner(NodeId owner, Access& access) {
    const auto [action, version] = snoop(owner, access.line, access.is_write ? Event::other_write : Event::other_read);
    if (action == Action::supply) {
      machine_->charge(access, Activity::write_back);
      return send(owner, access.node, MessageClass::response, true,
                  [this, &access, version] { deliver(access, version, false); });
    }
    tell_home(MessageClass::response,
              {.kind = Note::Kind::owners_answer,
               .line = access.line,
               .from = owner,
               .written = action == Action::write_back ? std::optional(version) : std::nullopt});
  }

  void deliver(Access& access, Version version, bool is_alone) {
    machine_->charge(access, Activity::transfer);
    if (access.missed)
      if (const auto victim = machine_->fill(access, version, is_alone)) evict(access.node, *victim);
    machine_->perform(access);
    resumes_[access.node]();
    notify(access.node, machine_->home_of(access.line),
           [this, line = access.line, node = access.node] { post({Note::Kind::delivered, line, node}); });
  }

  void evict(NodeId node, const Copy& victim) {
    leaving_[node][victim.line] = {victim};
    tell_home(MessageClass::request,
              {.kind = Note::Kind::eviction,
               .line = victim.line,
               .from = node,
               .written = machine_->is_dirty(victim) ? std::optional(victim.version) : std::nullopt});
  }

  void forget(NodeId node, Line line) {
    Access* waiting = leaving_[node].extract(line).mapped().waiting;
    if (waiting == nullptr) return;
    machine_->charge(*waiting, Activity::blocked);
    request(*waiting);
  }

  // What a home does.

  void receive(const Note& note) {
    Entry& entry = directory_[note.line];
    switch (note.kind) {
      case Note::Kind::request:
      case Note::Kind::eviction: enqueue(entry, note); break;
      case Note::Kind::acknowledgement:
        if (--entry.awaited == 0) go_on_after_invalidations(entry);
        break;
      case Note::Kind::owners_answer:
        if (note.written) machine_->memory[note.line] = *note.written;
        if (entry.row.next == HomeState::owned)
          entry.row.next = machine_->home_rules(HomeState::owned, HomeEvent::owner_gives_up).next;
        machine_->charge(*entry.requests.front().access, Activity::write_back);
        reply(entry);
        break;
      case Note::Kind::delivered:
        if (!std::exchange(entry.is_adopted, false)) entry.end_transaction(note.from);
        entry.requests.erase(entry.requests.begin());
        serve_next(note.line, entry);
        break;
    }
  }

  void enqueue(Entry& entry, const Note& note) {
    if (note.access != nullptr) {
      machine_->charge(*note.access, Activity::request);
      note.access->blocked = note.access->blocked || !entry.requests.empty();
    }
    entry.requests.push_back(note);
    if (entry.requests.size() == 1) serve_next(note.line, entry);
  }

  void serve_next(Line line, Entry& entry) {
    for (; !entry.requests.empty() && entry.requests.front().access == nullptr;
         entry.requests.erase(entry.requests.begin()))
      strike_off(entry, entry.requests.front());
    if (!entry.requests.empty())
      begin(entry, *entry.requests.front().access);
    else if (entry.state == HomeState::uncached)
      directory_.erase(line);
  }

  void strike_off(Entry& entry, const Note& eviction) {
    // The line of a node that has been asked for it meanwhile is out of date.
    const bool was_owner = entry.is_owned_by(eviction.from);
    if (was_owner && eviction.written) machine_->memory[eviction.line] = *eviction.written;
    if (std::erase(entry.holders, eviction.from) > 0 && (was_owner || entry.holders.empty()))
      entry.state =
          machine_
              ->home_rules(entry.state, entry.holders.empty() ? HomeEvent::last_copy_leaves : HomeEvent::owner_gives_up)
              .next;
    notify(machine_->home_of(eviction.line), eviction.from,
           [this, node = eviction.from, line = eviction.line] { forget(node, line); });
  }

  void begin(Entry& entry, Access& access) {
    machine_->charge(access, Activity::blocked);
    // A copy that was invalidated while its upgrade was under way makes the upgrade a miss.
    access.upgraded = std::ranges::count(entry.holders, access.node) > 0;
    access.missed = !access.upgraded;
    const HomeEvent miss = access.is_write ? HomeEvent::get_modified : HomeEvent::get_shared;
    entry.row = machine_->home_rules(entry.state, access.upgraded ? HomeEvent::upgrade : miss);
    const bool spares_owner = entry.row.action == HomeAction::invalidate_and_ask_owner;
    const bool invalidates = spares_owner || entry.row.action == HomeAction::invalidate;
    for (const NodeId holder : entry.holders) {
      if (!invalidates || holder == access.node || (spares_owner && holder == entry.owner)) continue;
      ++entry.awaited;
      send(machine_->home_of(access.line), holder, MessageClass::forward, false, [this, line = access.line, holder] {
        snoop(holder, line, Event::invalidation);
        tell_home(MessageClass::response, {Note::Kind::acknowledgement, line, holder});
      });
    }
    if (entry.awaited == 0) go_on_after_invalidations(entry);
  }

  void go_on_after_invalidations(Entry& entry) {
    Access& access = *entry.requests.front().access;
    machine_->charge(access, Activity::invalidate);
    if (access.missed) entry.holders.push_back(access.node);
    if (entry.row.action == HomeAction::none || entry.row.action == HomeAction::invalidate) return reply(entry);
    send(machine_->home_of(access.line), entry.owner, MessageClass::forward, false,
         [this, &access, owner = entry.owner] { answer_as_owner(owner, access); });
  }

  void reply(const Entry& entry) {
    Access& access = *entry.requests.front().access;
    const NodeId home = machine_->home_of(access.line);
    const auto arrival = [this, &access, version = machine_->in_memory(access.line),
                          is_alone = entry.row.next == HomeState::exclusive] { deliver(access, version, is_alone); };
    if (access.upgraded) return send(home, access.node, MessageClass::response, false, arrival);
    machine_->agenda.after(machine_->parameters.memory_time, [this, &access, home, arrival] {
      machine_->charge(access, Activity::memory);
      send(home, access.node, MessageClass::response, true, arrival);
    });
  }

  // How they reach each other.

  void send(NodeId from, NodeId to, MessageClass kind, bool with_line, Fibres::Arrival arrival) {
    const Parameters& parameters = machine_->parameters;
    if (auto& fabric = machine_->interconnect)
      fabric->send(from, to, kind, with_line ? parameters.line_message() : parameters.control_size, std::move(arrival));
    else if (with_line)
      machine_->fibres.send_line(from, to, std::move(arrival));
    else
      machine_->fibres.send_control(from, to, std::move(arrival));
  }

  /// That a transaction has ended. The thesis has no such message, so on the fibres it costs nothing.
  void notify(NodeId from, NodeId to, Fibres::Arrival arrival) {
    if (machine_->interconnect) return send(from, to, MessageClass::response, false, std::move(arrival));
    arrival();
  }

  void tell_home(MessageClass kind, const Note& note) {
    send(note.from, machine_->home_of(note.line), kind, note.written.has_value(), [this, note] { post(note); });
  }

  void post(const Note& note) { inboxes_.empty() ? receive(note) : inboxes_[machine_->home_of(note.line)].post(note); }

  Machine* machine_;
  std::deque<Inbox<Note>> inboxes_;             ///< By home, if the homes are actors.
  std::vector<std::function<void()>> resumes_;  ///< By node: lets its processor go on.
  std::unordered_map<Line, Entry> directory_;   ///< Of all homes. Each touches its own lines alone.
  std::vector<std::map<Line, Leaving>> leaving_;
};

}  // namespace

std::unique_ptr<Protocol> directory(Machine& machine) { return std::make_unique<Directory>(machine); }

}  // namespace weft::shared_memory
