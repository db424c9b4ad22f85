#include "workloads/memory_trace.hpp"

#include <charconv>
#include <optional>

#include <fmt/ranges.h>

#include "core/csv.hpp"
#include "core/errors.hpp"
#include "core/text.hpp"

namespace weft {
namespace {

std::optional<std::uint64_t> whole_number(std::string_view text, int base) {
  if (base == 16 && (text.starts_with("0x") || text.starts_with("0X"))) text.remove_prefix(2);
  std::uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value, base);
  return error == std::errc{} && end == text.end() ? value : std::optional<std::uint64_t>{};
}

std::optional<bool> is_write(std::string_view word) {
  const std::string lower = lower_case(word);
  if (lower == "r" || lower == "read") return false;
  if (lower == "w" || lower == "write") return true;
  return {};
}

bool is_heading(const Cells& row) {
  const bool has_reference_shape = row.size() <= 3 && whole_number(row[0], 10);
  return !has_reference_shape && (row.size() < 2 || !is_write(row[1]).has_value());
}

MemoryReference reference_in(const Cells& row, std::size_t processors) {
  if (row.size() != 3)
    refuse("expected `processor r|w hex-address`, got {}", excerpt(fmt::format("{}", fmt::join(row, " "))));
  const auto processor = whole_number(row[0], 10);
  const auto writes = is_write(row[1]);
  const auto address = whole_number(row[2], 16);
  if (!processor) refuse("processor: expected a whole number from 0, got {}", excerpt(row[0]));
  if (*processor >= processors)
    refuse("processor: the {} nodes are numbered from 0, and this is {}; raise `nodes`", processors, *processor);
  if (!writes) refuse("access: expected r or w, got {}", excerpt(row[1]));
  if (!address) refuse("address: expected up to 16 hexadecimal digits, got {}", excerpt(row[2]));
  return {*processor, *writes, *address};
}

}  // namespace

void read_memory_trace(const Path& file, std::size_t processors,
                       const std::function<void(const MemoryReference&)>& take) {
  CsvReader reader(file);
  bool started = false;
  for (Cells row; reader.next(row);) {
    started = started || !is_heading(row);
    if (started) take(reader.at_row([&] { return reference_in(row, processors); }));
  }
  if (!started) refuse("{}: has no line of the form `processor r|w hex-address`", file.string());
}

}  // namespace weft
