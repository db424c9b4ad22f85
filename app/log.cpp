#include "app/log.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

namespace weft::log {
namespace {

spdlog::logger& logger() {
  static spdlog::logger instance = [] {
    spdlog::logger plain("weft", std::make_shared<spdlog::sinks::stderr_sink_st>());
    plain.set_pattern("%v");
    return plain;
  }();
  return instance;
}

}  // namespace

// spdlog's debug, info and warn are 1, 2 and 3.
void set_level(Level level) { logger().set_level(static_cast<spdlog::level::level_enum>(static_cast<int>(level) + 1)); }
Level level() { return static_cast<Level>(logger().level() - 1); }

void debug(std::string_view message) { logger().debug(message); }
void info(std::string_view message) { logger().info(message); }
void warn(std::string_view message) { logger().warn(message); }

}  // namespace weft::log
