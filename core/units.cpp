#include "core/units.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <span>

#include "core/errors.hpp"
#include "core/text.hpp"

namespace weft {
namespace {

// Scales in which values are shown, smallest first.
constexpr auto time_scales = std::to_array<Scale>({{"ps", 1e-12}, {"ns", 1e-9}, {"µs", 1e-6}, {"ms", 1e-3}, {"s", 1}});
constexpr auto rate_scales = std::to_array<Scale>({{"/s", 1}, {"k/s", 1e3}, {"M/s", 1e6}, {"G/s", 1e9}});
constexpr auto size_scales = std::to_array<Scale>({{"B", 1}, {"kB", 1e3}, {"MB", 1e6}, {"GB", 1e9}});
constexpr auto bandwidth_scales = std::to_array<Scale>({{"B/s", 1}, {"kB/s", 1e3}, {"MB/s", 1e6}, {"GB/s", 1e9}});
constexpr auto length_scales = std::to_array<Scale>({{"m", 1}, {"km", 1e3}});
constexpr auto speed_scales =
    std::to_array<Scale>({{"flop/s", 1}, {"Mflop/s", 1e6}, {"Gflop/s", 1e9}, {"Tflop/s", 1e12}});
constexpr auto plain_scales = std::to_array<Scale>({{"", 1}});

// Spellings that are read, in lower case. The micro sign and the Greek letter look alike, and both are typed.
constexpr auto time_prefixes = std::to_array<Scale>({{"", 1},
                                                     {"m", 1e-3},
                                                     {"milli", 1e-3},
                                                     {"u", 1e-6},
                                                     {"µ", 1e-6},
                                                     {"μ", 1e-6},
                                                     {"micro", 1e-6},
                                                     {"n", 1e-9},
                                                     {"nano", 1e-9},
                                                     {"p", 1e-12},
                                                     {"pico", 1e-12}});
constexpr auto long_time_words = std::to_array<Scale>({{"min", 60},
                                                       {"mins", 60},
                                                       {"minute", 60},
                                                       {"minutes", 60},
                                                       {"h", 3600},
                                                       {"hr", 3600},
                                                       {"hour", 3600},
                                                       {"hours", 3600},
                                                       {"d", 86400},
                                                       {"day", 86400},
                                                       {"days", 86400},
                                                       {"w", 604800}});
constexpr auto length_words = std::to_array<Scale>({{"mm", 1e-3}, {"cm", 1e-2}, {"m", 1}, {"km", 1e3}});
constexpr auto data_prefixes = std::to_array<Scale>({{"", 1},
                                                     {"k", 1e3},
                                                     {"m", 1e6},
                                                     {"g", 1e9},
                                                     {"t", 1e12},
                                                     {"ki", 0x1p10},
                                                     {"mi", 0x1p20},
                                                     {"gi", 0x1p30},
                                                     {"ti", 0x1p40},
                                                     {"kilo", 1e3},
                                                     {"mega", 1e6},
                                                     {"giga", 1e9},
                                                     {"tera", 1e12}});
constexpr auto data_words = std::to_array<Scale>({{"bytes", 1}, {"byte", 1}, {"bits", 0.125}, {"bit", 0.125}});
// In their own case, since m is not M.
constexpr auto count_prefixes = std::to_array<Scale>({{"", 1}, {"k", 1e3}, {"K", 1e3}, {"M", 1e6}, {"G", 1e9}});

constexpr std::array unit_names{"none",   "ratio", "seconds", "per_second", "bytes", "bytes_per_second",
                                "metres", "flops"};

struct UnitFacts {
  std::string_view symbol;
  std::string_view expectation;
  std::span<const Scale> scales;
};

UnitFacts facts(Unit unit) {
  switch (unit) {
    case Unit::none: break;
    case Unit::ratio: return {"", "a ratio, such as 0.05 or 5%", plain_scales};
    case Unit::seconds: return {"s", "a time, such as 20 ns", time_scales};
    case Unit::per_second: return {"1/s", "a rate, such as 200 /s", rate_scales};
    case Unit::bytes: return {"B", "a size, such as 256 B", size_scales};
    case Unit::bytes_per_second: return {"B/s", "a bandwidth, such as 500 MB/s or 10 Gbps", bandwidth_scales};
    case Unit::metres: return {"m", "a length, such as 1 km", length_scales};
    case Unit::flops: return {"flop/s", "a speed, such as 20 Gflop/s or 20 Gf", speed_scales};
  }
  return {"", "a number", plain_scales};
}

using Factor = std::optional<double>;

Factor look_up(std::span<const Scale> table, std::string_view word) {
  const auto found = std::ranges::find(table, word, &Scale::symbol);
  return found == table.end() ? Factor{} : found->factor;
}

Factor times(Factor a, Factor b) { return a && b ? *a * *b : Factor{}; }
Factor over(Factor a, Factor b) { return a && b ? *a / *b : Factor{}; }
std::string_view without_last(std::string_view text, std::size_t count) { return text.substr(0, text.size() - count); }

Factor time_factor(std::string_view word) {
  const std::string lower = lower_case(word);
  if (const Factor factor = look_up(long_time_words, lower)) return factor;
  for (const std::string_view ending : {"seconds", "second", "secs", "sec", "s"})
    if (lower.ends_with(ending)) return look_up(time_prefixes, without_last(lower, ending.size()));
  return {};
}

Factor size_factor(std::string_view word) {
  const std::string lower = lower_case(word);
  for (const auto& [name, bytes] : data_words)
    if (lower.ends_with(name)) return times(look_up(data_prefixes, without_last(lower, name.size())), bytes);
  if (!lower.ends_with('b')) return {};
  return times(look_up(data_prefixes, without_last(lower, 1)), word.ends_with('B') ? 1 : 0.125);
}

/// Someone who types "mb" has dropped the letter case that tells bytes from bits.
Factor unambiguous_size_factor(std::string_view word) {
  const Factor factor = size_factor(word);
  if (factor && word.size() > 1 && word.ends_with('b') && word != "kb" && word == lower_case(word))
    refuse("'{}' could mean bytes or bits: write B for bytes (MB) and bit for bits (Mbit)", word);
  return factor;
}

Factor bandwidth_factor(std::string_view word) {
  if (const auto slash = word.find('/'); slash != std::string_view::npos)
    return over(unambiguous_size_factor(word.substr(0, slash)), time_factor(word.substr(slash + 1)));
  if (word.ends_with("BPS")) refuse("'{}' could mean bytes or bits: write B/s for bytes and bps for bits", word);
  return lower_case(word).ends_with("ps") ? size_factor(without_last(word, 2)) : Factor{};
}

Factor rate_factor(std::string_view word) {
  if (const auto slash = word.find('/'); slash != std::string_view::npos)
    return over(look_up(count_prefixes, word.substr(0, slash)), time_factor(word.substr(slash + 1)));
  return lower_case(word).ends_with("hz") ? look_up(count_prefixes, without_last(word, 2)) : Factor{};
}

Factor speed_factor(const std::string& word) {
  for (const std::string_view ending : {"flop/s", "flops", "flop", "f"})
    if (word.ends_with(ending)) return look_up(data_prefixes, without_last(word, ending.size()));
  return {};
}

bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// Whether `mark` splits the whole part into thousands, as in 1,234,567.
bool groups_thousands(std::string_view number, char mark) {
  const std::string_view whole = number.substr(0, number.find_first_of(replaced(".,eE", {&mark, 1}, "")));
  const std::size_t first = whole.find(mark);
  if (first == 0 || first > 3 || whole.front() == '0' || (whole.size() - first) % 4 != 0) return false;
  for (std::size_t i = 0; i < whole.size(); ++i)
    if (i >= first && (i - first) % 4 == 0 ? whole[i] != mark : !is_digit(whole[i])) return false;
  return number.find(mark, whole.size()) == std::string_view::npos;
}

std::string without_grouping(std::string_view typed) {
  std::string number(typed);
  for (const char mark : {' ', '_', '\'', ',', '.'}) {
    // A lone point is a decimal one.
    if (mark == '.' && std::ranges::count(number, '.') == 1 && number.find(',') == std::string::npos) continue;
    if (!groups_thousands(number, mark)) continue;
    if (mark == ',' && std::ranges::count(typed, ',') == 1 && typed.find_first_of(". _'") == std::string_view::npos)
      refuse("{} is ambiguous, as the comma could mark thousands or decimals: write {} or {}", excerpt(typed),
             replaced(typed, ",", ""), replaced(typed, ",", "."));
    std::erase(number, mark);
  }
  return replaced(number, ",", ".");
}

std::optional<double> plain_number(std::string_view text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc{} && end == text.end() && std::isfinite(value) ? value : std::optional<double>{};
}

/// Word processors put no-break spaces inside numbers and before units.
std::string with_plain_spaces(std::string_view text) { return replaced(replaced(text, "\u00A0", " "), "\u202F", " "); }

}  // namespace

std::string_view symbol(Unit unit) { return facts(unit).symbol; }
std::string_view expectation(Unit unit) { return facts(unit).expectation; }

std::string_view name_of(Unit unit) { return unit_names.at(static_cast<std::size_t>(unit)); }

Unit unit_named(std::string_view name) {
  for (std::size_t i = 0; i < unit_names.size(); ++i)
    if (const auto unit = static_cast<Unit>(i); name == name_of(unit) || name == symbol(unit)) return unit;
  return Unit::none;
}

std::optional<double> factor_of(std::string_view word, Unit unit) {
  if (word.empty()) return 1;
  switch (unit) {
    case Unit::none: return {};
    case Unit::ratio: return word == "%" ? 0.01 : Factor{};
    case Unit::seconds: return time_factor(word);
    case Unit::per_second: return rate_factor(word);
    case Unit::bytes: return unambiguous_size_factor(word);
    case Unit::bytes_per_second: return bandwidth_factor(word);
    case Unit::metres: return look_up(length_words, lower_case(word));
    case Unit::flops: return speed_factor(lower_case(word));
  }
  return {};
}

std::optional<double> parse_number(std::string_view text) {
  text = trimmed(text);
  if (const auto value = plain_number(text)) return *value + 0.0;  // The sum turns -0 into 0.
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  if (text.empty() || text.starts_with('-')) return {};
  return times(plain_number(without_grouping(with_plain_spaces(text))), negative ? -1 : 1);
}

double parse_quantity(std::string_view text, Unit unit) {
  const std::string typed = with_plain_spaces(text);
  const std::size_t last_digit = typed.find_last_of("0123456789.");
  const std::size_t split = last_digit == std::string::npos ? 0 : last_digit + 1;
  std::string word = typed.substr(split);
  std::erase_if(word, [](char c) { return c == ' ' || c == '\t'; });
  const Factor factor = factor_of(word, unit);
  const Factor value = times(parse_number(typed.substr(0, split)), factor);
  if (!value || !std::isfinite(*value)) refuse("expected {}, got {}", expectation(unit), excerpt(text));
  // Rounding makes 20 ns, 0.02 us and 2e-8 the same number, and so gives them the same seed.
  return *factor == 1 ? *value : round_to_digits(*value, 15);
}

Scale scale_for(double magnitude, Unit unit) {
  const auto scales = facts(unit).scales;
  if (magnitude == 0 || !std::isfinite(magnitude)) return *std::ranges::find(scales, 1.0, &Scale::factor);
  Scale best = scales.front();
  for (const Scale& scale : scales)
    if (std::abs(magnitude) >= scale.factor * (scale.symbol == "k/s" ? 100 : 1)) best = scale;
  return best;
}

std::string format_number(double value, int digits) {
  const double size = std::abs(value);
  if (size >= std::pow(10, digits) - 0.5 && size < 1e9) return fmt::format("{:.0f}", value);
  return fmt::format("{:.{}g}", value, digits);
}

std::string format_quantity(double value, Unit unit, int digits) {
  // 8192 B is better known than 8.192 kB.
  const bool binary_size = unit == Unit::bytes && value < 1e5 && std::fmod(value, 100) != 0;
  const Scale scale = scale_for(binary_size ? 1 : value, unit);
  return fmt::format("{}{}{}", format_number(value / scale.factor, digits), scale.symbol.empty() ? "" : " ",
                     scale.symbol);
}

std::string format_exact(double value) { return fmt::format("{}", value); }

double round_to_digits(double value, int digits) {
  return plain_number(fmt::format("{:.{}g}", value, digits)).value_or(value);
}

}  // namespace weft
