#pragma once

#include "app/scenario/scenario.hpp"
#include "validate/folder.hpp"

namespace weft {

/// The estimates of finished simulations, kept in a results folder under a key made of all that affects them.
class Store {
 public:
  Store(const Scenario& scenario, const Folder& folder) : scenario_(&scenario), folder_(folder.records() / "points") {}

  [[nodiscard]] std::string key_of(const Values& values, const RunSettings& settings);

  /// Nothing if the entry is absent or damaged.
  [[nodiscard]] std::optional<Estimates> find(const std::string& key) const;
  void keep(const std::string& key, const std::string& encoded_estimates) const;

 private:
  const std::string& digest_of_file(const Path& file);

  const Scenario* scenario_;
  Path folder_;
  std::map<Path, std::string> file_digests_;
};

}  // namespace weft
