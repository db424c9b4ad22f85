#pragma once

#include <limits>
#include <optional>
#include <string>
#include <string_view>

namespace weft {

using Seconds = double;
using PerSecond = double;
using Bytes = double;
using BytesPerSecond = double;
using Metres = double;
using FlopsPerSecond = double;
using Ratio = double;

inline constexpr double infinity = std::numeric_limits<double>::infinity();

enum class Unit { none, ratio, seconds, per_second, bytes, bytes_per_second, metres, flops };

/// The base unit as results files write it: "s", "1/s", "B", "B/s", "m", "flop/s", or nothing.
[[nodiscard]] std::string_view symbol(Unit unit);

/// "seconds", "per_second", and so on.
[[nodiscard]] std::string_view name_of(Unit unit);
/// The unit with this name or symbol, or else none.
[[nodiscard]] Unit unit_named(std::string_view name);

/// What a value of this unit looks like, for messages: "a time, such as 20 ns".
[[nodiscard]] std::string_view expectation(Unit unit);

/// What a unit such as `us` is in base units, or nothing if it is no unit of this kind. Refuses one that could be bytes
/// or bits.
[[nodiscard]] std::optional<double> factor_of(std::string_view word, Unit unit);

/// A finite number as people type it, or nothing if `text` is something else. Refuses an ambiguous comma.
[[nodiscard]] std::optional<double> parse_number(std::string_view text);

/// A number with an optional unit, in base units. Refuses any other text, and a unit of another kind.
[[nodiscard]] double parse_quantity(std::string_view text, Unit unit);

/// A multiple of a base unit.
struct Scale {
  std::string_view symbol;
  double factor = 1;
};

/// The multiple in which values of about this size read best.
[[nodiscard]] Scale scale_for(double magnitude, Unit unit);

/// Without an exponent at ordinary sizes, and with no zeros after the last digit that counts.
[[nodiscard]] std::string format_number(double value, int digits = 4);

/// For people: "22.84 µs". `parse_quantity` reads it back.
[[nodiscard]] std::string format_quantity(double value, Unit unit, int digits = 4);

/// For machines: the shortest text that reads back exactly.
[[nodiscard]] std::string format_exact(double value);

[[nodiscard]] double round_to_digits(double value, int digits);

}  // namespace weft
