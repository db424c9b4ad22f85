#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/files.hpp"
#include "platforms/link.hpp"

namespace simgrid::s4u {
class Engine;
class Semaphore;
}  // namespace simgrid::s4u

namespace weft {

/// The one host of the platform that a named topology is simulated on.
inline constexpr const char* clock_host = "clock";

/// Work that keeps its own time and events, and runs many of them in one step of the engine.
class EventSource {
 public:
  EventSource() = default;
  EventSource(const EventSource&) = delete;
  EventSource& operator=(const EventSource&) = delete;
  virtual ~EventSource() = default;

  /// Runs a batch of events, and returns the time reached. Nothing once it has finished.
  virtual std::optional<Seconds> advance() = 0;
  /// The engine's clock has caught up. This is the moment to wake an actor.
  virtual void caught_up() {}

 protected:
  static constexpr std::size_t arrivals_per_step = 4096;
};

/// Where an actor waits until it is let through.
class Gate {
 public:
  Gate();
  void wait();
  void open();

 private:
  std::shared_ptr<simgrid::s4u::Semaphore> semaphore_;
};

/// SimGrid with a platform loaded. All that differs between SimGrid's versions is behind this class.
/// A process can have one, once.
class Engine : public LoadedPlatform {
 public:
  explicit Engine(const Path& platform_file);

  [[nodiscard]] std::optional<Link> link(const std::string& name) const override;
  [[nodiscard]] PlatformContents contents() const override;

  /// Runs `source` as a resource model, to its end.
  void run(EventSource& source);

  /// Starts an actor on a host. A daemon is ended as soon as only daemons are left.
  void spawn(const std::string& host, const std::function<void()>& life, bool is_daemon = false);
  /// Runs the actors until all have ended.
  void run();

  struct Transfer {
    std::string from;
    std::string to;
    Bytes size;
  };

  /// For an actor: runs transfers between hosts side by side, on SimGrid's own network model, and returns the time
  /// that they took. The event source stands still meanwhile.
  Seconds transfer(const std::vector<Transfer>& transfers);

  [[nodiscard]] static std::string simgrid_version();

 private:
  Path file_;
  /// Never destroyed: the process ends with it, and taking a large platform apart takes seconds.
  simgrid::s4u::Engine* engine_;
  std::shared_ptr<class BatchModel> model_;
};

}  // namespace weft
