#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/units.hpp"

namespace weft {

/// Nothing, a number in base units, a word or path, or a list of numbers.
using Value = std::variant<std::monostate, double, std::string, std::vector<double>>;
using Values = std::map<std::string, Value, std::less<>>;

[[nodiscard]] std::string format_exact(const Value& value);
[[nodiscard]] std::string format_value(const Value& value, Unit unit);

struct Range {
  double low = 0;
  double high = infinity;
  bool excludes_low = false;
  bool excludes_high = false;

  [[nodiscard]] bool contains(double value) const {
    return (excludes_low ? value > low : value >= low) && (excludes_high ? value < high : value <= high);
  }
};

inline constexpr Range positive{.excludes_low = true};
inline constexpr Range zero_to_one{.high = 1};

enum class Kind { quantity, integer, list, choice, file, text };

/// What a parameter bears on, beyond the results.
enum class Role {
  plain,
  shape,    ///< The platform's structure.
  link,     ///< The platform's link speeds and delays, which a user's platform file overrides.
  traffic,  ///< Who sends to whom.
  checked,  ///< It is checked against the fabric.
  method,   ///< How the result is computed. It does not enter the seed.
};

/// A default that holds in place of the usual one where a choice has one of these values.
struct OtherPreset {
  std::string choice;
  std::vector<std::string> values;
  std::string preset;
};

/// The one declaration from which a key is parsed, checked, described and documented.
struct Parameter {
  std::string key{};
  Unit unit = Unit::none;
  std::string preset{};  ///< The default, as a user would type it. Empty if there is none.
  Range range{};
  std::vector<std::string> choices{};  ///< Of a file or a number, these are words that stand in its place.
  std::string absent{};                ///< What having no value means, as a word that may be typed: "unlimited".
  Role role = Role::plain;
  std::string help{};
  /// The key of a choice, and then its values under which this parameter has an effect. Empty if it always has.
  std::vector<std::string> only_under{};
  std::optional<OtherPreset> preset_under{};
  std::string in_place_of{};       ///< Another key. A point has a value for only one of the two.
  bool is_share_or_count = false;  ///< From 1 on it is a count.
  bool is_borrowed = false;        ///< From another system, under which the manual lists it.
  bool lists_names = false;        ///< Its text may be typed as a list.
  /// Of a file: a folder or a prefix stands for itself with the first of these endings that matches anything.
  std::vector<std::string> endings{};
  Kind kind = Kind::quantity;

  [[nodiscard]] bool is_numeric() const { return kind == Kind::quantity || kind == Kind::integer; }
  [[nodiscard]] bool is_flag() const { return choices == std::vector<std::string>{"false", "true"}; }
  /// Whether the value is the path of a file.
  [[nodiscard]] bool names_file(const Value& value) const;
  /// Reads one typed value, or one item of a list. Refuses what the declaration does not allow.
  [[nodiscard]] Value parse(std::string_view text) const;
  [[nodiscard]] Value default_value() const;
  /// The same at a point with these values.
  [[nodiscard]] Value default_among(const Values& others) const;
  /// Whether `only_under` is met.
  [[nodiscard]] bool applies_among(const Values& others) const;
  /// Those that may be typed in place of a number.
  [[nodiscard]] std::vector<std::string> words() const;
  /// "a whole number from 1 to 4096"
  [[nodiscard]] std::string expected() const;
};

using Declarations = std::vector<Parameter>;

/// Finds a key however its letter case is typed.
[[nodiscard]] const Parameter* find_parameter(const Declarations& parameters, std::string_view key);
/// The key that stands in place of this one, or in whose place it stands. Empty if there is none.
[[nodiscard]] std::string rival_of(const Declarations& parameters, std::string_view key);
[[nodiscard]] std::vector<std::string> keys_of(const Declarations& parameters);
[[nodiscard]] Values defaults_of(const Declarations& parameters);
/// The same keys after a prefix that ends in a dot. A default that follows a key outside of them no longer does.
[[nodiscard]] Declarations in_group(const std::string& prefix, Declarations parameters);

/// Before the name of a simulated metric, it makes the key under which a model is given that.
inline constexpr const char* measured_prefix = "measured ";

/// Lets one function both declare a struct's parameters and fill the struct in: each call notes a declaration,
/// and returns the value given for it or else its default.
class ParameterReader {
 public:
  explicit ParameterReader(const Values& given) : given_(&given) {}

  double quantity(Parameter parameter) { return optional_quantity(std::move(parameter)).value(); }
  std::size_t integer(Parameter parameter) { return optional_integer(std::move(parameter)).value(); }
  std::optional<double> optional_quantity(Parameter parameter);
  std::optional<std::size_t> optional_integer(Parameter parameter);
  std::vector<double> list(Parameter parameter);
  std::string file(Parameter parameter);
  std::string text(Parameter parameter);
  /// False unless it is given.
  bool flag(Parameter parameter);
  /// Whether a word was given in place of this number.
  [[nodiscard]] bool has_word(std::string_view key) const;

  /// The choices are listed in the order of `Enum`'s values.
  template <class Enum>
  Enum choice(Parameter parameter) {
    return optional_choice<Enum>(std::move(parameter)).value();
  }
  template <class Enum>
  std::optional<Enum> optional_choice(Parameter parameter) {
    const auto index = choice_index(std::move(parameter));
    return index ? std::optional(static_cast<Enum>(*index)) : std::nullopt;
  }

  /// For keys that another struct reads.
  void declare(const Declarations& keys) { declarations_.insert(declarations_.end(), keys.begin(), keys.end()); }

  [[nodiscard]] const Values& given() const { return *given_; }
  [[nodiscard]] const Declarations& declarations() const { return declarations_; }

 private:
  template <class T>
  std::optional<T> take(Parameter parameter, Kind kind);
  std::optional<std::size_t> choice_index(Parameter parameter);

  const Values* given_;
  Declarations declarations_;
};

template <class Struct>
[[nodiscard]] Struct filled_in(const Values& values) {
  ParameterReader reader(values);
  return Struct::declare(reader);
}

/// The keys of two structs in one.
template <class First, class Second>
struct Joined : First, Second {
  static Joined declare(ParameterReader& read) { return {First::declare(read), Second::declare(read)}; }
};

template <class Struct>
[[nodiscard]] Declarations declarations_of() {
  const Values none;
  ParameterReader reader(none);
  Struct::declare(reader);
  return reader.declarations();
}

}  // namespace weft
