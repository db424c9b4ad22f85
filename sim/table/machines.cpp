#include "sim/table/machines.hpp"

#include <algorithm>

namespace weft::dynamic_table {
namespace {

constexpr std::size_t notices_per_batch = 256;

}  // namespace

Machines::Machines(const Fabric& fabric, Engine& engine, bool skip_gaps)
    : agenda_(engine), switch_(fabric.nodes.back()), skip_gaps_(skip_gaps) {
  for (Seat seat = 0; seat < fabric.channels.size(); ++seat) {
    agenda_.spawn(fabric.nodes[seat], [this] {
      actors_.push_back(agenda_.self());
      for (;;) {
        agenda_.suspend();
        notices_.push_back(due_);
        call_next();
      }
    });
  }
}

void Machines::run(const std::function<void()>& coordinator) {
  agenda_.spawn(switch_, [&] {
    coordinator_ = agenda_.self();
    coordinator();
  });
  agenda_.run();
}

std::vector<ChurnEvent> Machines::await(Churn& churn) {
  churn_ = &churn;
  call_next();
  agenda_.suspend();
  if (notices_.empty()) due_ = {};
  return std::exchange(notices_, {});
}

void Machines::call_next() {
  const auto event = notices_.size() < notices_per_batch ? churn_->next() : std::nullopt;
  if (!event) return agenda_.wake(coordinator_);
  agenda_.wake(actors_[event->seat], skip_gaps_ ? 0 : event->time - due_.time);
  due_ = *event;
}

}  // namespace weft::dynamic_table
