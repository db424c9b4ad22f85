#pragma once

#include "study/calibrate/robust_fit.hpp"
#include "study/simulator.hpp"

namespace weft {

inline constexpr const char* calibrated_file = "calibrated.yaml";

struct Calibration {
  Scenario scenario;  ///< With the values that were found.
  std::vector<FittedKey> keys;
};

/// Sets a machine's keys from the measured rows that meet the formula, or from all if it is empty.
[[nodiscard]] Calibration calibrate(Scenario scenario, const std::string& where, const Folder& folder,
                                    SimulatorOptions options, Observer& observer);

/// The scenario as a file that runs from any folder.
[[nodiscard]] std::string calibrated_yaml(const Calibration& calibration);

}  // namespace weft
