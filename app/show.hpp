#pragma once

#include <string_view>
#include <utility>

#include <fmt/format.h>

namespace weft {

/// Writes to standard output, or throws with the cause. A reader that has left, as `head` does, is no failure.
void show(std::string_view text);

template <class First, class... Rest>
void show(fmt::format_string<First, Rest...> form, First&& first, Rest&&... rest) {
  show(fmt::format(form, std::forward<First>(first), std::forward<Rest>(rest)...));
}

}  // namespace weft
