#pragma once

#include <string>
#include <vector>

#include "validate/results.hpp"

namespace weft {

/// "mesh, 2 virtual channels": the point's values on the axes that vary, in few words and with the user's labels.
[[nodiscard]] std::string short_name(const Results& results, const PointResult& point,
                                     std::initializer_list<std::optional<std::size_t>> without = {});
/// One such value.
[[nodiscard]] std::string short_name(const Results& results, std::size_t axis, const Value& value);

/// The point's value on the x axis, as in "200 /s". Empty if it is null.
[[nodiscard]] std::string x_text(const Results& results, const PointResult* point);
/// "rate = 200 /s"
[[nodiscard]] std::string place_of(const Results& results, const PointResult* point);
[[nodiscard]] bool has_numeric_x(const Results& results);

struct NamedCurve {
  std::size_t number = 0;  ///< Picks its colour and its marker, throughout the page.
  std::string name;
  std::string name_in_panel;  ///< Without what its panel shares.
  std::vector<const PointResult*> points;
};

/// The curves that are compared with each other, and share a plot unless they are too many.
struct Panel {
  std::string shared;  ///< What they have in common, and the other panels have not.
  std::vector<NamedCurve> curves;
};

/// Up to six curves share a panel. More are split by their swept keys, from the first to the last but one.
[[nodiscard]] std::vector<Panel> panels_of(const Results& results);

}  // namespace weft
