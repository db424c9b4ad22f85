#pragma once

#include <cstdint>

#include "core/description.hpp"
#include "core/message.hpp"
#include "core/parameter.hpp"

namespace weft {

enum class Pattern {
  uniform,
  hotspot,
  local,
  shift,
  transpose,
  bit_complement,
  bit_reverse,
  random_permutation,
  matrix,
  tornado,
  neighbour,
  shuffle,
  incast,
  next_group
};
enum class MatrixFormat { evident, list, square };
enum class Arrivals { poisson, bursty };

/// The keys under `traffic`.
struct TrafficSettings {
  Pattern pattern;
  std::size_t hotspot;
  std::optional<Ratio> given_share;
  std::size_t offset;
  std::uint64_t seed;
  std::string file;
  MatrixFormat format;
  std::string ignored_columns;
  std::string grid;
  bool to_self;
  Arrivals arrivals;
  double burst;
  Ratio duty;

  static TrafficSettings declare(ParameterReader& read);
  [[nodiscard]] KeyErrors errors(std::size_t nodes, const HostLayout& layout = {}) const;

  [[nodiscard]] Ratio share() const { return given_share.value_or(pattern == Pattern::local ? 0.8 : 0.1); }
};

}  // namespace weft
