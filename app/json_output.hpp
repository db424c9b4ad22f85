#pragma once

#include "output/folder.hpp"
#include "study/calibrate/calibrate.hpp"
#include "study/system.hpp"
#include "validate/designs.hpp"

namespace weft {

// What `--json` prints. A table is a list of objects, with the rows and columns of its CSV file.

[[nodiscard]] std::string json_of(const Results& results, const Folder& folder);
[[nodiscard]] std::string json_of(const DesignSearch& search, const Folder& folder);
[[nodiscard]] std::string json_of(const Calibration& calibration, const Results& results, const Folder& folder);
[[nodiscard]] std::string json_of_claims(const std::string& csv, const Folder& folder);
[[nodiscard]] std::string json_of(const System& system);
[[nodiscard]] std::string json_of_systems();

}  // namespace weft
