#pragma once

#include <cmath>
#include <string>
#include <vector>

#if __has_include(<catch2/catch_all.hpp>)
#include <catch2/catch_all.hpp>
#else
#include <catch2/catch.hpp>
#endif
#include <fmt/format.h>

#include "core/errors.hpp"
#include "core/files.hpp"
#include "study/process.hpp"
#include "validate/results.hpp"

namespace weft {

using Catch::Matchers::WithinAbs;
using Catch::Matchers::WithinRel;
using Words = std::vector<std::string>;

inline constexpr Seconds us = 1e-6;
inline constexpr Seconds ns = 1e-9;

/// Matches a text that holds `part`.
inline auto has(const std::string& part) {
  return Catch::Matchers::Predicate<std::string>(
      [=](const std::string& text) { return text.find(part) != std::string::npos; }, "holds " + part);
}

/// Matches a number that rounds to `expected` at this many digits.
inline auto to_digits(double expected, int digits) {
  return WithinAbs(expected, 0.51 * std::pow(10, std::floor(std::log10(std::abs(expected))) + 1 - digits));
}

/// What `action` refuses with, or nothing.
template <class Action>
std::string refusal_of(const Action& action) {
  try {
    static_cast<void>(action());
  } catch (const InputError& error) {
    return error.what();
  }
  return "";
}

/// A file of the project.
Path source(const Path& name);

/// Marks the test as skipped, unless one of its checks fails.
void skip(const std::string& why);

/// A file of real data, from the folder that WEFT_DATA names. If there is none, the test is marked as skipped.
std::optional<Path> real_data(const Path& name);

/// Runs `work` in a process of its own, as an engine needs, and returns its text or else the cause of its failure.
std::string in_worker(const std::function<std::string()>& work);

/// A scratch folder in which to use the program as a user does.
class Workspace : public ScratchFolder {
 public:
  Path write(const Path& name, std::string_view text) const;
  [[nodiscard]] std::string read(const Path& name) const { return read_file(*this / name); }

  Ending weft(Words arguments) const;
  /// Saves the scenario as `s.yaml`, and runs one command on it with `out` as the results folder.
  Ending command(const std::string& name, const std::string& scenario, const Words& flags = {}) const;
  // Each requires success, and draws no report.
  Results run(const std::string& scenario, Words flags = {}) const;
  Results predict(const std::string& scenario, Words flags = {}) const;
  Results saturate(const std::string& scenario, Words flags = {}) const;

  /// Runs a bash script here, in which `$0` is the program.
  Ending shell(const std::string& script) const {
    return run_program({"bash", "-c", script, WEFT_PROGRAM}, path()).value();
  }
};

inline Results run(const std::string& scenario) { return Workspace().run(scenario); }
inline Results predict(const std::string& scenario) { return Workspace().predict(scenario); }

/// The load at which a model saturates.
double limit_of(const PointResult& point, const std::string& model);
double error_of(const PointResult& point, const std::string& model, const std::string& metric);
double detail(const PointResult& point, const std::string& source, const std::string& table, const std::string& item);

/// Whether two estimates of one value have intervals that meet.
bool agree(const std::optional<Interval>& ours, double value, double half_width = 0);

}  // namespace weft
