#pragma once

#include "study/search/saturate.hpp"
#include "validate/claim.hpp"

namespace weft {

/// One run or search of a shipped scenario.
struct Experiment {
  std::string name{};
  std::string scenario{};  ///< A path under `scenarios/`.
  std::vector<std::string> settings{};
  std::vector<std::string> quick_settings{};
  std::optional<SearchRequest> search{};
  std::string caption{};
  std::vector<std::string> figures{};  ///< Metrics, or tables of details.
  std::string beside{};                ///< An earlier experiment to overlay.

  /// A quick run has fewer points and wider intervals. `overrides` are further `KEY=VALUE` settings.
  [[nodiscard]] Results run(bool quick, const std::vector<std::string>& overrides, const Folder& folder,
                            SimulatorOptions options, Observer& observer) const;
};

/// A file `paper.claims`: a paper's experiments, and what it says of them.
struct Paper {
  std::string author{};
  std::string about{};  ///< Its system and its symbols.
  const System* system = nullptr;
  std::vector<Experiment> experiments{};
  std::vector<Claim> claims{};
};

/// All of them, or the one with this first author or system.
[[nodiscard]] std::vector<Paper> papers_named(const std::string& name);

}  // namespace weft
