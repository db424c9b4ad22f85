#pragma once

#include <optional>
#include <vector>

#include "core/outcome.hpp"

namespace weft {

/// What a run near the limit shows of it, in shares of the run's own load.
struct Growth {
  Ratio sustained = 0;          ///< The system is stable up to this share. 0 if the run was too short to tell.
  Ratio likely = 0;             ///< The best guess of the limit, or about 1 if the system kept up.
  Ratio resolution = infinity;  ///< The overload that a run of this length would show.
  bool has_like_senders = false;

  [[nodiscard]] std::vector<Detail> details() const {
    const auto row = [](const char* item, double value) {
      return Detail{tables::growth, item, "share", Unit::ratio, value};
    };
    return {row("sustained", sustained), row("likely", likely), row("resolution", resolution),
            row("like senders", has_like_senders ? 1 : 0)};
  }

  /// Nothing for a system whose stability the offered load decides, or which does not serve in order of arrival.
  [[nodiscard]] static std::optional<Growth> among(const std::vector<Detail>& details) {
    const auto row = std::ranges::find(details, tables::growth, &Detail::table);
    if (row == details.end()) return {};
    return Growth{row[0].value, row[1].value, row[2].value, row[3].value != 0};
  }
};

}  // namespace weft
