#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace weft {

[[nodiscard]] std::string_view trimmed(std::string_view text);
[[nodiscard]] std::string lower_case(std::string_view text);
/// The same for two names that differ only in letter case, or in how their accents are encoded.
[[nodiscard]] std::string folded(std::string_view name);
[[nodiscard]] std::string replaced(std::string_view text, std::string_view from, std::string_view to);

/// Whether two names differ only in letter case, or in `-` or a space for `_`.
[[nodiscard]] bool same_name(std::string_view a, std::string_view b);

/// Whether a word is the same name as one of these, spaces round it aside.
[[nodiscard]] bool is_one_of(std::string_view word, std::initializer_list<std::string_view> names);

/// Digits alone.
[[nodiscard]] bool is_whole_number(std::string_view text);

/// "1 host", "2 hosts"
[[nodiscard]] std::string count_of(std::size_t count, std::string_view one, std::string_view several = "");

/// "a, b or c"
[[nodiscard]] std::string listed(const std::vector<std::string>& items, std::string_view last_joint = "or");

/// "did you mean 'x'?" if a known name is near, and else "choose a, b or c".
[[nodiscard]] std::string suggestion(std::string_view given, const std::vector<std::string>& known);

/// "expected a, b or c, got 'x'", and the name that is near if there is one.
[[nodiscard]] std::string not_one_of(std::string_view given, const std::vector<std::string>& known);

/// The start of a user's text, in quotes and on one line, for a message.
[[nodiscard]] std::string excerpt(std::string_view text);

/// Control characters become spaces, so that the text keeps to its line in any format.
[[nodiscard]] std::string one_line(std::string_view text);

/// Safe as the content of an XML or HTML element, or of a quoted attribute.
[[nodiscard]] std::string xml_escaped(std::string_view text);

/// Columns taken on a terminal, counting one per character.
[[nodiscard]] std::size_t display_width(std::string_view text);

/// A hash that is the same on every machine and in every release.
[[nodiscard]] std::uint64_t stable_hash(std::string_view text, std::uint64_t seed = 0);

}  // namespace weft
