#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/description.hpp"
#include "core/files.hpp"
#include "core/outcome.hpp"
#include "study/job.hpp"

namespace weft {

/// How a study tells its caller what it is doing, and learns when to stop. It is called only in the caller's own
/// process, never in a worker. This base class ignores everything and never stops a study.
class Observer {
 public:
  virtual ~Observer() = default;

  /// Asked several times a second while workers run. Once true, it must stay true. Finished points are kept.
  [[nodiscard]] virtual bool wants_to_stop() const { return false; }

  /// What has been made of a file that the scenario names.
  virtual void read(const std::string& /*summary*/) {}
  /// The scenario can run, but the user should know these things.
  virtual void cautioned(const std::set<std::string>& /*cautions*/) {}
  /// Some of the points need no simulation, as the store has their results.
  virtual void found_stored(std::size_t /*stored*/, std::size_t /*points*/) {}

  /// Workers start on this many simulations or searches. `simulated` or `searched` follows as each ends.
  virtual void batch_started(std::size_t /*count*/) {}
  /// A worker that is under way knows this much of a quantity.
  virtual void got_so_far(const Job& /*job*/, const Metric& /*quantity*/, const Interim& /*interim*/) {}
  /// There are no estimates if the worker failed.
  virtual void simulated(const Description& /*system*/, const Job& /*job*/, const Path& /*platform*/,
                         const std::optional<Estimates>& /*estimates*/) {}
  /// `goal` is in words, as in "last stable rate".
  virtual void searched(const Job& /*start*/, const std::string& /*goal*/) {}
  virtual void batch_ended() {}

  /// This command is about to submit a Slurm job array, and to wait for it.
  virtual void submitting(std::size_t /*shards*/, const std::vector<std::string>& /*command*/) {}
  /// This command should have cancelled the array.
  virtual void cancel_failed(const std::vector<std::string>& /*command*/, const std::string& /*cause*/) {}
};

}  // namespace weft
