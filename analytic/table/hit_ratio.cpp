// docs/papers/dynamic-table.md has the derivation.

#include "analytic/table/hit_ratio.hpp"

#include <algorithm>
#include <cmath>

#include "analytic/theory/bisection.hpp"

namespace weft::dynamic_table {
namespace {

/// Keys whose ranks differ by less are taken as equally popular.
constexpr Ratio alike = 0.002;

struct Keys {
  double count;
  Ratio share;  ///< Of the lookups, for each.
};

std::vector<Keys> popularity(const Parameters& parameters) {
  std::vector<Keys> all;
  double sum = 0;
  for (std::size_t taken = 0; taken < parameters.keys; taken += static_cast<std::size_t>(all.back().count)) {
    const auto before = static_cast<double>(taken);
    const double count = std::min(1 + std::floor(alike * before), static_cast<double>(parameters.keys - taken));
    all.push_back({count, std::pow(before + (count + 1) / 2, -parameters.zipf)});
    sum += count * all.back().share;
  }
  for (Keys& keys : all) keys.share /= sum;
  return all;
}

}  // namespace

Ratio hit_ratio(const Parameters& parameters, double room, double lookups) {
  const std::vector<Keys> all = popularity(parameters);
  // Over the keys, of a chance that depends on how often a key is asked for in so many lookups.
  const auto sum = [&](auto chance, double count, bool by_share) {
    double total = 0;
    for (const auto& [keys, share] : all) total += keys * (by_share ? share : 1) * chance(share * count);
    return total;
  };
  const auto lookups_to_fill = [&](auto chance) {
    constexpr double log_of_endless = 200;
    const auto room_left = [&](double log) { return room - sum(chance, std::exp(log), false); };
    return std::exp(bracket_of_root(room_left, -log_of_endless, log_of_endless, 1e-9).second);
  };
  const auto has_been_seen = [](double asked) { return -std::expm1(-asked); };
  const auto is_held = [](double asked) { return asked / (1 + asked); };

  // Until the table is full, only a key's first lookup misses.
  const double filling = std::min(lookups, lookups_to_fill(has_been_seen));
  const Ratio when_full = sum(is_held, lookups_to_fill(is_held), true);
  return std::min(1.0, (filling - sum(has_been_seen, filling, false)) / lookups + (1 - filling / lookups) * when_full);
}

}  // namespace weft::dynamic_table
