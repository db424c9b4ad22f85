#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/units.hpp"

namespace weft {

enum class Status { converged, imprecise, saturated, deadlocked, failed, exact };

inline constexpr std::array status_names{"converged", "imprecise", "saturated", "deadlocked", "failed", "exact"};
[[nodiscard]] constexpr std::string_view name_of(Status status) {
  return status_names.at(static_cast<std::size_t>(status));
}

/// Whether messages pile up without end.
[[nodiscard]] constexpr bool is_stuck(Status status) {
  return status == Status::saturated || status == Status::deadlocked;
}

struct Interval {
  double value = 0;
  double low = 0;
  double high = 0;

  [[nodiscard]] static Interval around(double value, double half_width) {
    return {value, value - half_width, value + half_width};
  }
  [[nodiscard]] Interval times(double factor) const { return {value * factor, low * factor, high * factor}; }
  [[nodiscard]] double half_width() const { return (high - low) / 2; }
  [[nodiscard]] bool contains(double x) const { return low <= x && x <= high; }
};

inline constexpr const char* tentative_mark = "tentative: ";

/// What the simulation found for one metric.
struct Estimate {
  Status status = Status::failed;
  std::uint64_t samples = 0;
  std::optional<Interval> interval{};
  std::string note{};
  // No model is judged by an estimate that is either of these.
  bool is_tentative = false;  ///< The run was too short to vouch for the interval.
  bool is_counted = false;    ///< It comes from counting the offered load, as the models' limits do.

  /// `why` says what the run lacks. The first reason stands.
  void make_tentative(const std::string& why) {
    if (status == Status::converged) status = Status::imprecise;
    if (!std::exchange(is_tentative, true)) note = tentative_mark + why + (note.empty() ? "" : "; ") + note;
  }
};

/// One value of a table that has several per point.
struct Detail {
  std::string table;
  std::string item;
  std::string quantity;
  Unit unit;
  double value;
};

/// What the simulation found at one point.
struct Estimates {
  std::map<std::string, Estimate, std::less<>> metrics{};
  std::vector<Detail> details{};
  std::string message_list{};  ///< The file of its rows for `messages.csv`, if it has any.
};

/// Where the simulated value may lie, by a model's measured errors. `high` is infinite if the system may be saturated.
struct Band {
  double low = 0;
  double high = 0;
};

/// What a model says of one point.
struct Prediction {
  std::map<std::string, double, std::less<>> metrics{};  ///< Infinite where the model says saturated.
  std::vector<Detail> details{};
  std::map<std::string, std::string, std::less<>> notes{};  ///< By metric.
  std::string refusal{};                                    ///< Why the model says nothing here.
  std::map<std::string, Band, std::less<>> bands{};         ///< By metric.
  std::string why_no_band{};  ///< It becomes a note in the results, but casts no doubt on the prediction.
  /// Adds what is costly, and changes nothing of whether the system is stable. It is valid while its curve lives.
  std::function<void(Prediction&)> finish{};

  void add_note(const std::string& metric, const std::string& note) {
    std::string& all = notes[metric];
    all += (all.empty() ? "" : "; ") + note;
  }
};

/// Names of the tables of details that mean the same for every system.
namespace tables {
inline constexpr const char* terms = "terms";            ///< The parts that add up to the mean latency.
inline constexpr const char* states = "states";          ///< Shares of the time that add up to 1.
inline constexpr const char* channels = "channels";      ///< Utilisation and holding time by class.
inline constexpr const char* bottleneck = "bottleneck";  ///< One row, whose item names the busiest resource.
inline constexpr const char* saturation = "saturation";  ///< A model's limit along the system's load.
inline constexpr const char* series = "series";          ///< Quantities over time. The item is the time in seconds.
inline constexpr const char* messages = "messages";      ///< Born, delivered, in flight and lost.
inline constexpr const char* offered = "offered";        ///< The highest offered load, and its bounds: three rows.
inline constexpr const char* growth = "growth";          ///< Of a search's probe. See `Growth`.
inline constexpr const char* busiest = "busiest";        ///< The utilisation of the few busiest channels.
inline constexpr const char* queues = "queues";          ///< The highest and the mean of the few highest.
inline constexpr const char* slowdown = "slowdown";      ///< By class of size.
/// The utilisation of each channel of a small fabric, or of each class in a large one, for its picture.
inline constexpr const char* fabric = "fabric";
/// What a rank does, as the quantity, from the time in the row before to that in this one.
inline constexpr const char* timeline = "timeline";
/// One row, whose item names the algorithm and the protocol that a library has chosen.
inline constexpr const char* algorithm = "algorithm";
/// What a GPU sends in a training step, by kind of parallelism.
inline constexpr const char* parallelism = "parallelism";
inline constexpr const char* jobs = "jobs";  ///< Each one's completion time and slowdown.
/// The best that the links allow, for the metric that the item names.
inline constexpr const char* bound = "bound";
/// One row, whose item names the kind of points on which a model's band was measured.
inline constexpr const char* band = "band";
}  // namespace tables

/// The quantity of the table `series` that follows the whole fabric.
inline constexpr const char* throughput_series = "throughput";

/// Adds the row of the table `bottleneck` to rows of utilisations.
[[nodiscard]] inline std::vector<Detail> with_bottleneck(std::vector<Detail> rows) {
  if (rows.empty()) return rows;
  rows.push_back(std::ranges::max(rows, {}, &Detail::value));
  rows.back().table = tables::bottleneck;
  return rows;
}

[[nodiscard]] inline Detail term(std::string name, Seconds mean) {
  return {tables::terms, std::move(name), "latency", Unit::seconds, mean};
}

}  // namespace weft
