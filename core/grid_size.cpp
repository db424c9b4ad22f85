#include "core/grid_size.hpp"

#include <functional>
#include <numeric>

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>

#include "core/text.hpp"

namespace weft {

GridSize parse_grid_size(std::string_view text) {
  constexpr std::size_t most_digits = 9;
  std::vector<std::string> parts;
  boost::split(parts, replaced(text, "×", "x"), boost::is_any_of("xX*"));
  GridSize size;
  for (const std::string& part : parts) {
    const std::string digits(trimmed(part));
    if (digits.empty() || digits.size() > most_digits || digits.find_first_not_of("0123456789") != std::string::npos)
      return {};
    size.push_back(static_cast<std::uint32_t>(std::stoul(digits)));
    if (size.back() == 0) return {};
  }
  std::erase(size, 1U);
  return size.empty() ? GridSize{1} : size;
}

double cells_of(const GridSize& size) { return std::accumulate(size.begin(), size.end(), 1.0, std::multiplies()); }

}  // namespace weft
