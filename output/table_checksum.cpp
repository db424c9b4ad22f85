#include "output/table_checksum.hpp"

#include <cctype>
#include <cmath>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "core/units.hpp"

namespace weft {
namespace {

/// 53 bits, which any reader of JSON keeps.
constexpr std::uint64_t labels_mask = (std::uint64_t{1} << 53U) - 1;

/// ASCII letters and digits, which outlast any change of encoding or quoting.
std::string plain_letters(std::string_view text) {
  std::string letters = lower_case(text);
  std::erase_if(letters, [](unsigned char c) { return std::isalnum(c) == 0; });
  return letters;
}

/// The relative error of a number that a spreadsheet may have saved as it shows it.
Ratio rounding_of(std::string_view number) {
  if (number.size() > 15) return 1e-9;
  if (number.find('E') <= std::string_view("-1.23").size()) return 5e-3;
  return 1e-5;  // As in 0.000123457.
}

}  // namespace

void TableSum::add(std::size_t point, std::span<const std::string> row) {
  std::string words;
  for (const std::size_t column : columns_.labels) words += plain_letters(row[column]) + ',';
  for (const std::size_t column : columns_.numbers) {
    const auto number = parse_number(row[column]);
    if (!number || !std::isfinite(*number)) {
      words += plain_letters(row[column]);
    } else if (!std::isnormal(*number)) {
      words += '0';
    } else {
      words += *number < 0 ? '-' : '+';
      sum_.log_sum += std::log(std::abs(*number));
      rounding_ += rounding_of(row[column]);
    }
    words += ',';
  }
  ++sum_.rows;
  sum_.labels = (sum_.labels + stable_hash(words, point)) & labels_mask;
}

void TableSum::check(const TableChecksum& written, const Path& file) const {
  if (sum_.rows != written.rows)
    refuse("{}: has {} rows, where the run wrote {}; {}", file.string(), sum_.rows, written.rows, how_to_mend);
  if (sum_.labels != written.labels || std::abs(sum_.log_sum - written.log_sum) > rounding_)
    refuse("{}: has been changed, or is of another run than run.json; {}", file.string(), how_to_mend);
}

void TableSum::check(const TableSum& expected, const Path& file) const {
  TableSum lenient = *this;
  lenient.rounding_ += expected.rounding_;
  lenient.check(expected.sum_, file);
}

}  // namespace weft
