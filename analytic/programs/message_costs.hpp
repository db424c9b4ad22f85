#pragma once

#include "core/critical_path.hpp"
#include "core/systems/network.hpp"
#include "platforms/path_finder.hpp"

namespace weft::network {

/// What messages cost on a fabric, as the models of programs take it.
class MessageCosts {
 public:
  MessageCosts(const Parameters& parameters, const Fabric& fabric);

  /// `draw` settles the routing's choices by chance. The result is valid until the next call.
  const MessagePath& path(const Message& message, std::uint64_t draw);
  /// In an empty fabric.
  [[nodiscard]] CriticalPath alone(const MessagePath& path, Bytes size) const;
  /// The time for which a message keeps a bundle busy, if it has all that credits and the background leave of it.
  [[nodiscard]] Seconds work(const Share& share, Bytes size) const {
    return share.weight * size / usable_[share.bundle];
  }
  [[nodiscard]] std::size_t bundles() const { return usable_.size(); }
  /// Whether two messages between the same hosts may take different paths.
  [[nodiscard]] bool has_chance() const { return has_chance_; }
  /// Whether those between two ranks keep to one path all the same.
  [[nodiscard]] bool keeps_connections() const { return stored_packet_ > 0; }
  [[nodiscard]] bool is_overloaded() const { return is_overloaded_; }

 private:
  const Routing* routing_;
  bool stores_whole_messages_;
  Bytes stored_packet_;  ///< 0 unless there is a transport.
  bool has_detours_;
  bool has_chance_;
  PathFinder paths_;
  MessagePath inside_host_;
  std::vector<BytesPerSecond> usable_;
  bool is_overloaded_ = false;  ///< By the background alone.
};

}  // namespace weft::network
