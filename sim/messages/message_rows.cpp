#include "sim/messages/message_rows.hpp"

namespace weft {

namespace {
constexpr std::size_t acknowledged_column = 6;
}  // namespace

MessageRows::MessageRows(std::ostream& out, const Timing& timing, const SwitchingRule& rule, Switching& switching)
    : out_(&out), scale_(timing.scale), empty_(timing, rule), switching_(&switching) {
  switching.on_acknowledged = [this](const Message& message, Ticks time) {
    if (message.job != 0) return;
    waiting_[message.id].until_acknowledged = scale_.seconds(time);
    write_if_whole(message.id);
  };
}

void MessageRows::add(const Arrival& arrival, const std::string& source, const std::string& destination) {
  // A message between two ranks of one host does not enter the fabric, and has no slowdown.
  const std::string slowdown =
      arrival.latency == 0 || arrival.is_inside_host
          ? ""
          : fmt::format("{:.6g}", arrival.latency / scale_.seconds(empty_.latency_of(arrival.message)));
  Cells cells{std::to_string(arrival.number),
              source,
              destination,
              format_exact(arrival.message.size),
              fmt::format("{:.15g}", arrival.start),
              fmt::format("{:.15g}", arrival.start + arrival.latency),
              "",
              slowdown};
  if (arrival.is_inside_host || !switching_->acknowledges(arrival.message)) {
    *out_ << csv_line(cells);
    return;
  }
  Row& row = waiting_[arrival.message.id];
  row.cells = std::move(cells);
  row.start = arrival.start;
  ++unacknowledged_;
  write_if_whole(arrival.message.id);
}

void MessageRows::write_if_whole(MessageId id) {
  auto& [cells, start, until_acknowledged] = waiting_.at(id);
  if (cells.empty() || !until_acknowledged) return;
  cells[acknowledged_column] = fmt::format("{:.15g}", start + *until_acknowledged);
  *out_ << csv_line(cells);
  waiting_.erase(id);
  --unacknowledged_;
}

void MessageRows::finish() {
  while (unacknowledged_ > 0 && switching_->next_event() < end_of_time) switching_->run_until(switching_->next_event());
  for (const auto& [id, row] : waiting_)
    if (!row.cells.empty()) *out_ << csv_line(row.cells);
}

void TrafficLister::born(const Message& message, Seconds gap, Ticks now) {
  births_[message.id] = now_ += gap;
  next_->born(message, gap, now);
}

void TrafficLister::delivered(const Delivery& delivery) {
  const Message& message = delivery.message;
  rows_->add({message.id, message.from, message.to, message, births_.extract(message.id).mapped(),
              scale_.seconds(delivery.arrival() - delivery.birth)},
             std::to_string(message.from), std::to_string(message.to));
  next_->delivered(delivery);
}

}  // namespace weft
