#include "core/quantity_column.hpp"

#include <span>

#include "core/text.hpp"

namespace weft {
namespace {

using Words = std::vector<std::string_view>;

/// As in `Gbit per s`.
constexpr std::size_t most_words_in_unit = 3;
/// Units and scales that weft cannot convert.
const Names counts{"packets", "pkts",  "flits", "cells", "mtu",  "mss",   "cycles",
                   "ticks",   "slots", "words", "log",   "log2", "log10", "ln"};
/// They may follow the name of a quantity, and say nothing of its unit.
const Names fillers{"in", "of", "at", "stamp", "sent", "value", "flow", "message", "msg", "link", "unix", "epoch"};

std::optional<Unit> kind_of(std::string_view unit) {
  for (const Unit kind : {Unit::seconds, Unit::bytes_per_second, Unit::bytes}) {
    try {
      if (!unit.empty() && factor_of(unit, kind)) return kind;
    } catch (const InputError&) {
      return kind;  // It is refused where it is used.
    }
  }
  return {};
}

/// A unit among the words of a name.
struct FoundUnit {
  std::string text;
  Unit kind;
  std::size_t first;
  std::size_t end;
};

/// The words as they were typed, with a stroke for `_` and `per`.
std::string as_unit(std::span<const std::string_view> words) {
  std::string text(words.front().begin(), words.back().end());
  for (const char* stroke : {" per ", "_per_", "Per", " / ", "_"}) text = replaced(text, stroke, "/");
  return text;
}

/// `min_latency` is not in minutes, nor is `b_side` in bits.
bool may_be_a_word(std::string_view unit) {
  return unit.size() == 1 || is_one_of(unit, {"min", "hr", "day", "hour", "minute", "second"});
}

/// The longest, so that `Gb/s` is not taken for `s`, and of those the last.
std::optional<FoundUnit> unit_in(std::string_view name, const Words& words) {
  for (std::size_t length = std::min(most_words_in_unit, words.size()); length > 0; --length)
    for (std::size_t end = words.size(); end >= length; --end) {
      const std::string text = as_unit(std::span(words).subspan(end - length, length));
      const bool is_in_brackets =
          name.find_first_of("([") < static_cast<std::size_t>(words[end - 1].data() - name.data());
      const bool is_plain =
          !may_be_a_word(text) || is_in_brackets || (end == words.size() && end > 1 && (text == "s" || text == "B"));
      if (const auto kind = kind_of(text); kind && is_plain) return FoundUnit{text, *kind, end - length, end};
    }
  return {};
}

/// People write `size_kb` for kilobytes, and a header that has been put in capitals has lost the difference.
bool may_be_bytes_or_bits(const FoundUnit& unit) {
  return unit.kind == Unit::bytes ? unit.text.ends_with('b') : unit.text.ends_with("B/S") || unit.text.ends_with("b/S");
}

/// A word that may change what the numbers mean: a count such as `pkts`, or whatever follows the quantity's name.
std::string_view unknown_word(const Words& words, const std::optional<FoundUnit>& unit, Names quantity) {
  std::string_view unknown;
  bool is_past_name = false;
  for (std::size_t at = 0; at < words.size(); ++at) {
    const std::string_view word = words[at];
    if (is_one_of(word, counts)) return word;
    if (unit && at >= unit->first && at < unit->end) continue;
    if (is_one_of(word, quantity)) {
      is_past_name = true;
      unknown = {};
    } else if ((is_past_name && !is_one_of(word, fillers)) ||
               word.find_first_of("0123456789") != std::string_view::npos) {
      unknown = word;
    }
  }
  return unknown;
}

/// Whether a word of a title may be the unit of a table's numbers. In "a run of 100 ms" it is none.
bool may_give_unit(std::string_view before, std::string_view word, Unit kind) {
  const bool is_announced = before.ends_with('(') || before.ends_with('[') || before == "in" || before.ends_with(" in");
  if (is_one_of(word, {"thousands", "millions"}) || before.ends_with("units of")) return true;
  if (kind == Unit::seconds && is_one_of(word, {"timescale", "cycles", "ticks"})) return true;
  if (kind == Unit::bytes && is_announced && is_one_of(word, {"packets", "pkts", "flits", "mss", "mtu"})) return true;
  if (kind_of(word) != kind || is_one_of(word, {"s", "sec", "secs", "second", "seconds", "B", "byte", "bytes"}))
    return false;
  const bool follows_number = !before.empty() && is_whole_number(before.substr(before.size() - 1));
  return is_announced || !(follows_number || may_be_a_word(word));
}

}  // namespace

bool is_unit(std::string_view text) { return kind_of(text).has_value(); }

std::optional<QuantityColumn> QuantityColumn::take(ColumnNames& names, const QuantityWords& quantity) {
  const auto unit_of = [&](std::size_t column) {
    return unit_in(names.name(column), words_in_name(names.name(column)));
  };
  const auto is_by_unit = [&](std::size_t column) {
    const auto unit = unit_of(column);
    return unit && unit->kind == quantity.kind && !names.has_word(column, quantity.unless);
  };
  auto index = names.take_exactly(quantity.words);
  if (!index)
    index = names.take_if([&](std::size_t each) { return is_by_unit(each) && names.has_word(each, quantity.words); });
  if (!index) index = names.take(quantity.words, quantity.unless);
  if (!index) index = names.take_if(is_by_unit);
  if (!index) return {};

  const std::string& name = names.name(*index);
  const auto unit = unit_of(*index);
  QuantityColumn column{*index, quantity.name, quantity.kind};
  const std::string_view unknown = unknown_word(words_in_name(name), unit, quantity.words);
  if (!unknown.empty() || (unit && unit->kind != quantity.kind))
    column.doubt = fmt::format("{} in {} is no unit that weft knows for a {}",
                               excerpt(unknown.empty() ? unit->text : unknown), excerpt(name), quantity.name);
  else if (unit && may_be_bytes_or_bits(*unit))
    column.doubt = fmt::format("{} in {} could mean bytes or bits", excerpt(unit->text), excerpt(name));
  else if (unit)
    column.unit = unit->text;
  return column;
}

void QuantityColumn::heed(std::string_view text) {
  if (!unit.empty() || !doubt.empty()) return;
  for (const std::string_view start : words_in_name(text)) {
    const auto at = static_cast<std::size_t>(start.data() - text.data());
    const std::string_view word = text.substr(at, text.find_first_of(" \t,;.)]", at) - at);
    const bool starts_a_word = at == 0 || std::string_view(" \t,;:([=").find(text[at - 1]) != std::string_view::npos;
    if (starts_a_word && may_give_unit(lower_case(trimmed(text.substr(0, at))), word, kind))
      doubt = fmt::format("the text above the table speaks of {}, and the column has no unit", excerpt(word));
  }
}

double QuantityColumn::value_of(const std::string& cell) const {
  return read_at(name, [&] {
    const auto bare = parse_number(cell);
    if (!bare) return parse_quantity(cell, kind);
    if (*bare != 0 && !doubt.empty()) refuse("{}; give a unit in the column's name or in the cell", doubt);
    return unit.empty() ? *bare : parse_quantity(cell + ' ' + unit, kind);
  });
}

}  // namespace weft
