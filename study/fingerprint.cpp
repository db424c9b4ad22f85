#include "study/fingerprint.hpp"

#include <fmt/format.h>

namespace weft {

std::string fingerprint(const System& system, const Values& values,
                        const std::function<bool(const Parameter&)>& counts) {
  std::string text = system.description.name;
  for (const auto& [key, value] : values)
    if (counts(system.parameter(key))) text += fmt::format("\n{}={}", key, format_exact(value));
  return text;
}

std::string platform_fingerprint(const System& system, const Values& values) {
  return fingerprint(system, values, [](const Parameter& parameter) {
    return parameter.role == Role::shape || parameter.role == Role::link;
  });
}

}  // namespace weft
