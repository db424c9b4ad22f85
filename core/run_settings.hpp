#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <iosfwd>
#include <optional>

#include "core/parameter.hpp"

namespace weft {

/// What a run or a search knows before its end.
struct Interim {
  double low = 0;  ///< Of the first headline metric, or of the limit.
  double high = infinity;
  Seconds time_left = infinity;  ///< If it is known.
};

class Stopwatch {
 public:
  [[nodiscard]] Seconds elapsed() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

inline constexpr const char* out_of_time_note = "run.time_limit has ended it";

/// A scenario's `run` section: how long a point is simulated.
struct RunSettings {
  std::uint64_t seed;
  Ratio precision;
  Ratio confidence;
  std::uint64_t max_samples;
  std::optional<std::uint64_t> samples;
  std::optional<Seconds> time_limit{};
  bool may_raise_max_samples = false;  ///< The user has not set it.
  /// For a search: the run only tells whether the system is stable, down to an overload of about `precision`. Its
  /// headline metrics have no values, and are `converged` if it is stable and `imprecise` if the run cannot tell.
  bool stability_only = false;
  /// With `stability_only`: the run goes on until it can say, to about `precision`, which share of its load the system
  /// sustains. It then gives the table `growth`.
  bool measures_growth = false;
  /// Where the rows of the first run's messages go. Null if they are not wanted.
  std::ostream* message_rows = nullptr;

  /// Started with the point or the search.
  Stopwatch watch{};
  std::function<void(const Interim&)> tell{};

  /// Infinite if there is no limit.
  [[nodiscard]] Seconds time_left() const { return time_limit ? *time_limit - watch.elapsed() : infinity; }
  [[nodiscard]] bool is_out_of_time() const { return time_left() <= 0; }

  static RunSettings declare(ParameterReader& read);
};

}  // namespace weft
