#pragma once

#include <set>

#include "core/files.hpp"
#include "validate/results.hpp"

namespace weft {

/// The key of a row that names its case.
inline constexpr const char* case_key = "case";

/// What a machine gave at these values of some keys.
struct MeasuredRow {
  std::vector<std::pair<std::string, Value>> keys;
  std::vector<Measured> values;
  std::string place;  ///< "file:line"
};

/// What the files under `measured:` hold.
struct MeasuredRows {
  std::vector<MeasuredRow> rows{};
  Values implied{};  ///< What they say of keys that no row has, for a scenario that leaves those out.
  std::set<std::string> cautions{};
  std::string bare_number{};  ///< "file:line: metric" of the first value that could have a unit and has none.
};

}  // namespace weft
