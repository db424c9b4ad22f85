#include "sim/coherence/processors.hpp"

#include <deque>

#include "core/errors.hpp"

namespace weft::shared_memory {
namespace {

/// The time up to which the clock gives six digits of a hop, or of a cache lookup if that is longer.
Seconds end_of_clock(const Machine& machine) {
  Seconds hop = infinity;
  for (NodeId node = 1; node < machine.paths.nodes(); ++node) hop = std::min(hop, machine.paths(0, node).time);
  return std::min(1e25 * std::max(hop, machine.parameters.cache_time), 1e300);
}

/// What all processors work with.
struct Setting {
  Machine* machine;
  Protocol* protocol;
  const Program* program;
  Random* random;
  const AccessEnded* ended;
  Seconds mean_work = machine->parameters.private_work();
  Seconds end = end_of_clock(*machine);
};

class Processor {
 public:
  Processor(const Setting& setting, NodeId node) : setting_(&setting), machine_(setting.machine), node_(node) {}
  Processor(const Processor&) = delete;
  Processor& operator=(const Processor&) = delete;

  void run_as_actor() {
    while (setting_->program->has_more(node_)) {
      machine_->agenda.sleep(draw_work());
      begin_access();
      setting_->protocol->serve(access_);
      end_access();
    }
  }

  /// The same as a chain of events, which spares the engine a switch between actors at each of them.
  void run_by_events() {
    if (!setting_->program->has_more(node_)) return;
    machine_->agenda.after(draw_work(), [this] {
      begin_access();
      machine_->agenda.after(machine_->parameters.cache_time, [this] {
        access_.times[Activity::cache] = machine_->parameters.cache_time;
        access_.charged_until = machine_->agenda.now();
        setting_->protocol->start(access_, go_on_);
      });
    });
  }

 private:
  Seconds draw_work() {
    work_ = setting_->random->exponential(setting_->mean_work);
    if (!(machine_->agenda.now().seconds() + work_ < setting_->end))
      refuse("the clock has run out of digits: the run is too long beside an access; bring the times closer together");
    return work_;
  }

  void begin_access() {
    access_ = setting_->program->next(node_);
    access_.charged_until = machine_->agenda.now();
  }

  void end_access() {
    setting_->program->access_ended();
    (*setting_->ended)(access_, work_);
  }

  const Setting* setting_;
  Machine* machine_;
  NodeId node_;
  Seconds work_ = 0;
  Access access_;
  std::function<void()> go_on_ = [this] {
    end_access();
    run_by_events();
  };
};

}  // namespace

void run_processors(Machine& machine, Protocol& protocol, const Program& program, Random& random,
                    const AccessEnded& ended) {
  const Setting setting{&machine, &protocol, &program, &random, &ended};
  std::deque<Processor> processors;
  for (NodeId node = 0; node < machine.paths.nodes(); ++node) {
    Processor& processor = processors.emplace_back(setting, node);
    if (protocol.can_start() && !program.takes_turns)
      processor.run_by_events();
    else
      machine.agenda.spawn(machine.hosts[node], [&processor] { processor.run_as_actor(); });
  }
  machine.run();
}

}  // namespace weft::shared_memory
