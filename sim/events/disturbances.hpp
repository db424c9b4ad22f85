#pragma once

#include "core/systems/network.hpp"
#include "platforms/fabric.hpp"

namespace weft {

/// The events of a point, with the channels that they bear on.
class Disturbances {
 public:
  /// A link or a switch.
  struct Element {
    std::string name;
    Route channels;
  };
  struct Event {
    Seconds time;
    std::size_t element;
    Ratio share;
  };

  /// Refuses a bad file, and failures that the fabric cannot take. Both arguments must outlive it.
  Disturbances(const network::Parameters& parameters, const Fabric& fabric);

  [[nodiscard]] const EventSettings& settings() const { return parameters_->events; }
  /// The routes while these channels are out.
  [[nodiscard]] std::shared_ptr<const Routing> routing_without(const Route& channels) const;
  /// No run is longer, if it takes at most `undisturbed` with no events. It need not hold after some minutes.
  [[nodiscard]] Seconds longest_run(Seconds undisturbed) const;
  /// For the user to check.
  [[nodiscard]] std::string in_words() const;

  std::vector<Element> elements;  ///< Those that the file names, or else all that may fail at random.
  std::vector<Event> listed;      ///< In order of time.

 private:
  void read_file_of_events();

  const network::Parameters* parameters_;
  const Fabric* fabric_;
  ChannelId first_of_topology_;
};

}  // namespace weft
