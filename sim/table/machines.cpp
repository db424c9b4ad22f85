#include "sim/table/machines.hpp"

namespace weft::dynamic_table {
namespace {

constexpr std::size_t notices_per_batch = 256;

}  // namespace

Machines::Machines(const Parameters& parameters, const Fabric& fabric, Engine& engine)
    : parameters_(&parameters), fabric_(&fabric), engine_(&engine), agenda_(engine), notices_(parameters, fabric) {
  for (Seat seat = 0; seat < fabric.channels.size(); ++seat)
    agenda_.spawn(fabric.nodes[seat], [this, &machine = machines_.emplace_back(seat)] { be_machine(machine); });
}

void Machines::run(const std::function<void()>& coordinator) {
  agenda_.spawn(fabric_->nodes.back(), [&] {
    coordinator_ = agenda_.self();
    coordinator();
    agenda_.stop();
  });
  agenda_.run(fabric_->nodes.back());
}

void Machines::follow(Churn& churn) {
  churn_ = &churn;
  churn_start_ = agenda_.now();
  due_ = {};
  notices_ = Notices(*parameters_, *fabric_);
  if (!has_lives_) return;
  for (Seat seat = 0; Life & life : churn.lives()) {
    machines_[seat].life = std::move(life);
    plan_change(machines_[seat++]);
  }
  if (living_ == 0) end_churn();
}

std::vector<ChurnEvent> Machines::await_notices() {
  if (churn_ != nullptr && batch_.empty()) {
    awaits_notices_ = true;
    if (!has_lives_) wake_next();
    agenda_.suspend();
  }
  return std::exchange(batch_, {});
}

void Machines::ask(Seat seat, const std::function<void()>& task) {
  machines_[seat].task = &task;
  agenda_.wake(machines_[seat].actor);
  agenda_.suspend();
}

Seconds Machines::order(Seat seat, const std::vector<Engine::Transfer>& transfers) {
  Seconds time = 0;
  ask(seat, [&] { time = engine_->transfer(transfers); });
  return time;
}

void Machines::be_machine(Machine& machine) {
  machine.actor = agenda_.self();
  while (true) {
    agenda_.suspend();
    if (machine.task != nullptr) {
      (*std::exchange(machine.task, nullptr))();
      agenda_.wake(coordinator_);
    } else if (has_lives_) {
      change(machine);
    } else {
      notices_.send(due_);
      receive_until(due_.time);
      wake_next();
    }
  }
}

void Machines::plan_change(Machine& machine) {
  const auto change = machine.life.next_change(machine.life.is_up);
  if (!change) return;
  ++living_;
  machine.changes_at = change->time;
  agenda_.wake_at(machine.actor, churn_start_ + change->time, change->rank);
}

void Machines::change(Machine& machine) {
  machine.life.is_up = !machine.life.is_up;
  notices_.send({machine.changes_at, machine.seat, machine.life.is_up});
  receive_until(machine.changes_at);
  --living_;
  plan_change(machine);
  if (living_ == 0) end_churn();
  if ((churn_ == nullptr || !batch_.empty()) && std::exchange(awaits_notices_, false)) agenda_.wake(coordinator_);
}

void Machines::end_churn() { receive_until(std::exchange(churn_, nullptr)->span()); }

void Machines::wake_next() {
  if (batch_.size() >= notices_per_batch) return agenda_.wake(coordinator_);
  const auto event = churn_->next();
  if (!event) {
    end_churn();
    return agenda_.wake(coordinator_);
  }
  // Where the engine times transfers, its clock skips the gaps between events, and so keeps its digits for them.
  const Seconds gap = parameters_->costs == Costs::network ? 0 : event->time - due_.time;
  due_ = *event;
  agenda_.wake(machines_[event->seat].actor, gap);
}

void Machines::receive_until(Seconds time) {
  while (const auto notice = notices_.receive(time)) batch_.push_back(*notice);
}

}  // namespace weft::dynamic_table
