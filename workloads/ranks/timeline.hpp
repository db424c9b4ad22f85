#pragma once

#include <vector>

#include "core/outcome.hpp"

namespace weft {

/// What a few of many ranks or stages do over time. Its memory is fixed: bins grow wider as the run goes on.
class Timeline {
 public:
  using Activity = std::size_t;

  /// Each of them is called by the noun and its number, and starts in the last activity.
  Timeline(std::size_t count, std::string noun, std::vector<std::string> activities, std::size_t bins);

  [[nodiscard]] bool shows(std::size_t number) const { return number % stride_ == 0; }
  /// From now on, one that it shows does this.
  void note(std::size_t number, Seconds now, Activity activity);

  /// The table `timeline`. Each bin shows one activity, and their shares are kept from bin to bin.
  [[nodiscard]] std::vector<Detail> details() const;

 private:
  using Times = std::vector<Seconds>;  ///< By activity.
  struct Row {
    Seconds until = 0;
    Activity activity;
    std::vector<Times> bins;
  };

  void widen();

  std::string noun_;
  std::vector<std::string> activities_;
  std::size_t bins_;
  std::size_t stride_;
  std::vector<Row> rows_;
  Seconds width_ = 1e-15;
};

}  // namespace weft
