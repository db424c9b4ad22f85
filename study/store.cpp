#include "study/store.hpp"

#include <fmt/format.h>

#include "core/text.hpp"
#include "sim/engine.hpp"
#include "study/encoding.hpp"
#include "study/fingerprint.hpp"
#include "study/scenario/points.hpp"

namespace weft {
namespace {

constexpr std::size_t digest_length = 32;

std::string digest_of(std::string_view text) {
  return fmt::format("{:016x}{:016x}", stable_hash(text, 1), stable_hash(text, 2));
}

std::string digest_of_file(const Path& file) {
  std::string digest = digest_of("");
  read_blocks(file, [&](std::string_view block) { digest = digest_of(digest + digest_of(block)); });
  return digest;
}

/// A hash of the program itself, because the simulator may change while its version number does not.
const std::string& build_identity() {
  static const std::string identity = digest_of_file("/proc/self/exe") + Engine::simgrid_version();
  return identity;
}

}  // namespace

Store::Store(const Scenario& scenario, const Folder& folder)
    : scenario_(&scenario), folder_(folder.records() / "points") {
  for (const Path& file : scenario.parameter_files()) {
    const Path snapshot = scenario.snapshots.path_of(file);
    for (const Path& match : files_behind(snapshot)) file_digests_[snapshot] += digest_of_file(match);
  }
  for (const auto& [file, loaded] : scenario.loaded_platforms)
    platform_digests_[file] = digest_of_file(loaded->loadable());
}

bool Store::is_in(const Folder& folder) { return exists(folder.records() / "points"); }

std::string Store::key_of(const Values& values, const RunSettings& settings) const {
  const System& system = *scenario_->system;
  std::string text = fingerprint(
      system, values, [&](const Parameter& parameter) { return !parameter.names_file(values.at(parameter.key)); });
  for (const Parameter& parameter : system.parameters) {
    if (parameter.kind != Kind::file || parameter.key == platform_key) continue;
    if (const auto digest = file_digests_.find(format_exact(values.at(parameter.key))); digest != file_digests_.end())
      text += fmt::format("\n{}={}", parameter.key, digest->second);
  }
  const auto platform = scenario_->platform_of(values);
  return digest_of(fmt::format("{}\n{}\n{} {} {} {} {} {} {} {}\n{}", text,
                               platform ? platform_digests_.at(*platform) : "", settings.seed, settings.precision,
                               settings.confidence, settings.may_raise_max_samples ? 0 : settings.max_samples,
                               settings.samples.value_or(1), settings.stability_only, settings.measures_growth,
                               settings.time_limit.value_or(0), build_identity()));
}

std::optional<Estimates> Store::find(const std::string& key) const {
  if (!exists(folder_ / key)) return {};
  const std::string entry = read_file(folder_ / key);
  const std::string body = entry.substr(std::min(entry.size(), digest_length));
  if (!entry.starts_with(digest_of(key + body))) return {};
  Estimates estimates = decode_estimates(body);
  if (exists(message_list(key))) estimates.message_list = message_list(key);
  return estimates;
}

void Store::keep(const std::string& key, const std::string& encoded_estimates) const {
  write_file(folder_ / key, digest_of(key + encoded_estimates) + encoded_estimates);
}

}  // namespace weft
