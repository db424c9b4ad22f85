#include "sim/messages/message_rows.hpp"

#include "core/csv.hpp"

namespace weft {

void MessageRows::add(const Arrival& arrival, const std::string& source, const std::string& destination) {
  // A message between two ranks of one host does not enter the fabric, and has no slowdown.
  const std::string slowdown =
      arrival.latency == 0 || arrival.is_inside_host
          ? ""
          : fmt::format("{:.6g}", arrival.latency / scale_.seconds(empty_.latency_of(arrival.message)));
  *out_ << csv_line({std::to_string(arrival.number), source, destination, format_exact(arrival.message.size),
                     fmt::format("{:.15g}", arrival.start), fmt::format("{:.15g}", arrival.start + arrival.latency), "",
                     slowdown});
}

void TrafficLister::born(const Message& message, Seconds gap, Ticks now) {
  births_[message.id] = now_ += gap;
  next_->born(message, gap, now);
}

void TrafficLister::delivered(const Delivery& delivery) {
  const Message& message = delivery.message;
  rows_.add({message.id, message.from, message.to, message, births_.extract(message.id).mapped(),
             scale_.seconds(delivery.arrival() - delivery.birth)},
            std::to_string(message.from), std::to_string(message.to));
  next_->delivered(delivery);
}

}  // namespace weft
