#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/description.hpp"

namespace weft {

inline constexpr const char* share_of_saturation = "share_of_saturation";

/// What the keys under `plots` may name.
struct PlotNames {
  std::vector<Metric> metrics{};
  std::vector<Metric> keys{};
  std::vector<std::string> models{};
  std::vector<std::string> curves{};  ///< Cases, and the folders of an overlay.
};

/// A scenario's `plots` section.
struct PlotSettings {
  /// By dotted key, as in `labels.rate`. Names have their own spelling, and numbers are in base units.
  std::map<std::string, std::vector<std::string>, std::less<>> given{};

  /// Refuses an unknown key or name.
  void set(std::string_view key, std::vector<std::string> items, const PlotNames& names);

  /// Nothing if the key is not given.
  [[nodiscard]] std::optional<std::vector<std::string>> list(std::string_view key) const;
  [[nodiscard]] std::optional<std::string> text(std::string_view key) const;
  [[nodiscard]] bool lists(std::string_view key, std::string_view name) const;

  [[nodiscard]] bool shows_model(std::string_view model) const { return !list("models") || lists("models", model); }
  [[nodiscard]] std::string label_of(const std::string& name) const { return text("labels." + name).value_or(name); }
  [[nodiscard]] std::optional<std::pair<double, double>> range_of(const std::string& name) const;
};

}  // namespace weft
