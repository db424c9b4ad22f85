#pragma once

#include <map>
#include <string>

#include "core/files.hpp"
#include "output/table_checksum.hpp"
#include "validate/results.hpp"

namespace weft {

/// By the name of a table's file.
using Checksums = std::map<std::string, TableChecksum>;

/// `run.json`: everything but the estimates and the predictions.
struct Manifest {
  int format;
  Results results;      ///< Its estimates have only their flags.
  Checksums checksums;  ///< Format 1 has none.
};

/// The tables that are read back.
inline constexpr const char* results_file = "results.csv";
inline constexpr const char* messages_file = "messages.csv";
inline constexpr const char* details_file = "details.csv";

[[nodiscard]] std::string manifest_of(const Results& results, const Checksums& checksums);
[[nodiscard]] Manifest read_manifest(const Path& file);

}  // namespace weft
