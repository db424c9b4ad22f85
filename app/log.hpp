#pragma once

#include <string_view>

/// Messages on standard error. Only this file's source pays for compiling spdlog.
namespace weft::log {

enum class Level { verbose, normal, quiet };

void set_level(Level level);
[[nodiscard]] Level level();

void debug(std::string_view message);
void info(std::string_view message);
void warn(std::string_view message);

}  // namespace weft::log
