#pragma once

#include "app/progress.hpp"
#include "study/observer.hpp"

namespace weft {

/// Shows a study's progress and warnings on standard error, and stops it on Ctrl-C.
class ConsoleObserver : public Observer {
 public:
  [[nodiscard]] bool wants_to_stop() const override;

  void read(const std::string& summary) override;
  void cautioned(const std::set<std::string>& cautions) override;
  void found_stored(std::size_t stored, std::size_t points) override;

  void batch_started(std::size_t count) override { progress_.emplace(count); }
  void simulated(const Description& system, const Job& job, const Path& platform,
                 const std::optional<Estimates>& estimates) override;
  void got_so_far(const Job& job, const Metric& quantity, const Interim& interim) override;
  void searched(const Job& start, const std::string& goal) override;
  void batch_ended() override { progress_.reset(); }

  void submitting(std::size_t shards, const std::vector<std::string>& command) override;
  void cancel_failed(const std::vector<std::string>& command, const std::string& cause) override;

 private:
  std::optional<Progress> progress_;
};

}  // namespace weft
