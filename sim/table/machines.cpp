#include "sim/table/machines.hpp"

namespace weft::dynamic_table {
namespace {

constexpr std::size_t notices_per_batch = 256;

}  // namespace

Machines::Machines(const Parameters& parameters, const Fabric& fabric, Engine& engine)
    : parameters_(&parameters), fabric_(&fabric), engine_(&engine), agenda_(engine), notices_(parameters, fabric) {
  for (Seat seat = 0; seat < fabric.channels.size(); ++seat)
    agenda_.spawn(fabric.nodes[seat], [this] { be_machine(); });
}

void Machines::run(const std::function<void()>& coordinator) {
  agenda_.spawn(fabric_->nodes.back(), [&] {
    coordinator_ = agenda_.self();
    coordinator();
  });
  agenda_.run();
}

void Machines::follow(Churn& churn) {
  churn_ = &churn;
  due_ = {};
  notices_ = Notices(*parameters_, *fabric_);
}

std::vector<ChurnEvent> Machines::await_notices() {
  if (churn_ == nullptr) return {};
  wake_next();
  agenda_.suspend();
  return std::exchange(batch_, {});
}

Seconds Machines::order(Seat seat, std::vector<Engine::Transfer> transfers) {
  order_ = std::move(transfers);
  agenda_.wake(actors_[seat]);
  agenda_.suspend();
  return order_took_;
}

void Machines::be_machine() {
  actors_.push_back(agenda_.self());
  while (true) {
    agenda_.suspend();
    if (order_) {
      order_took_ = engine_->transfer(*order_);
      order_.reset();
      agenda_.wake(coordinator_);
    } else {
      notices_.send(due_);
      receive_until(due_.time);
      wake_next();
    }
  }
}

void Machines::wake_next() {
  if (batch_.size() >= notices_per_batch) return agenda_.wake(coordinator_);
  const auto event = churn_->next();
  if (!event) {
    receive_until(churn_->span());
    churn_ = nullptr;
    return agenda_.wake(coordinator_);
  }
  // Where the engine times transfers, its clock skips the gaps between events, and so keeps its digits for them.
  const Seconds gap = parameters_->costs == Costs::network ? 0 : event->time - due_.time;
  due_ = *event;
  agenda_.wake(actors_[event->seat], gap);
}

void Machines::receive_until(Seconds time) {
  while (const auto notice = notices_.receive(time)) batch_.push_back(*notice);
}

}  // namespace weft::dynamic_table
