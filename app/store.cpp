#include "app/store.hpp"

#include <fmt/format.h>

#include "app/scenario/points.hpp"
#include "app/wire.hpp"
#include "core/text.hpp"
#include "sim/engine.hpp"

namespace weft {
namespace {

constexpr std::size_t digest_length = 32;

std::string digest_of(std::string_view text) {
  return fmt::format("{:016x}{:016x}", stable_hash(text, 1), stable_hash(text, 2));
}

}  // namespace

const std::string& Store::digest_of_file(const Path& file) {
  const auto [entry, is_new] = file_digests_.try_emplace(file);
  // A file that is named but not used may be absent.
  if (is_new && is_regular_file(file)) {
    std::ifstream stream = open_for_reading(file);
    for (std::string block(1U << 20U, '\0'); stream.read(block.data(), std::ssize(block)).gcount() > 0;)
      entry->second = digest_of(
          entry->second + digest_of(std::string_view(block).substr(0, static_cast<std::size_t>(stream.gcount()))));
  }
  return entry->second;
}

std::string Store::key_of(const Values& values, const RunSettings& settings) {
  const System& system = *scenario_->system;
  std::string text =
      fingerprint(system, values, [](const Parameter& parameter) { return parameter.kind != Kind::file; });
  for (const Parameter& parameter : system.parameters)
    if (parameter.kind == Kind::file)
      text += fmt::format("\n{}={}", parameter.key, digest_of_file(format_exact(values.at(parameter.key))));
  return digest_of(fmt::format("{}\n{}\n{} {} {} {} {} {}\n{} {}", text,
                               scenario_->platform ? digest_of_file(scenario_->loaded_platform->loadable()) : "",
                               settings.seed, settings.precision, settings.confidence, settings.max_samples,
                               settings.samples.value_or(0), settings.stability_only, WEFT_VERSION,
                               Engine::simgrid_version()));
}

std::optional<Estimates> Store::find(const std::string& key) const {
  if (!exists(folder_ / key)) return {};
  const std::string entry = read_file(folder_ / key);
  const std::string body = entry.substr(std::min(entry.size(), digest_length));
  if (!entry.starts_with(digest_of(key + body))) return {};
  return decode_estimates(body);
}

void Store::keep(const std::string& key, const std::string& encoded_estimates) const {
  write_file(folder_ / key, digest_of(key + encoded_estimates) + encoded_estimates);
}

}  // namespace weft
