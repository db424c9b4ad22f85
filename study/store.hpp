#pragma once

#include "output/folder.hpp"
#include "study/scenario/scenario.hpp"

namespace weft {

/// The estimates of finished simulations, kept in a results folder under a hash of everything that affects them.
class Store {
 public:
  /// A key covers the contents of the files that the scenario names, as they are now.
  Store(const Scenario& scenario, const Folder& folder);

  /// Whether the folder has stored any point.
  [[nodiscard]] static bool is_in(const Folder& folder);

  [[nodiscard]] std::string key_of(const Values& values, const RunSettings& settings) const;

  /// Nothing if the entry is absent or damaged.
  [[nodiscard]] std::optional<Estimates> find(const std::string& key) const;
  void keep(const std::string& key, const std::string& encoded_estimates) const;
  /// Where an entry has its rows for `messages.csv`.
  [[nodiscard]] Path message_list(const std::string& key) const { return folder_ / (key + ".messages"); }

 private:
  const Scenario* scenario_;
  Path folder_;
  std::map<Path, std::string> file_digests_;
  std::map<Path, std::string> platform_digests_;
};

}  // namespace weft
