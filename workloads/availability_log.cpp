#include "workloads/availability_log.hpp"

#include "core/csv.hpp"
#include "core/text.hpp"
#include "workloads/availability/columns.hpp"
#include "workloads/availability/table.hpp"

namespace weft {
namespace {

constexpr std::size_t largest_file = 500'000'000;

using Words = std::vector<std::string_view>;

bool is_whole_avt_line(const Words& words) {
  return words.size() >= 2 && words.size() % 2 == 0 && words[1] == std::to_string(words.size() / 2 - 1);
}

bool is_avt(const Path& file) {
  if (same_name(file.extension().string(), ".avt")) return true;
  LineReader lines(file);
  std::size_t whole = 0;
  std::size_t others = 0;
  for (std::string_view line; whole + others < 20 && lines.next(line);)
    if (const Words words = words_of(line); words.size() > 2)
      ++(is_whole_avt_line(words) && !is_up_word(words[2]) && !is_up_word(words.back()) ? whole : others);
  return whole > others;
}

void read_avt(const Path& file, Records& records) {
  LineReader lines(file);
  bool started = false;
  for (std::string_view line; lines.next(line);) {
    const Words words = words_of(line);
    read_at(lines.place(), [&] {
      started = started || (words.size() > 2 && parse_number(words[1]) && parse_number(words[2]));
      if (!started || words.empty()) return;
      if (!is_whole_avt_line(words))
        refuse("expected `host count` and then count pairs of times, got {} values after {}; is the line cut off?",
               words.size() - 1, excerpt(words[0]));
      for (std::size_t i = 2; i < words.size(); i += 2)
        records.add_interval(words[0], Records::Kind::up, words[i], words[i + 1], lines.line_number());
    });
  }
}

std::string span_in_words(Seconds span) {
  constexpr Seconds hour = 3600;
  if (span >= 72 * hour) return format_number(span / (24 * hour)) + " days";
  return span >= 2 * hour ? format_number(span / hour) + " h" : format_quantity(span, Unit::seconds);
}

}  // namespace

std::string AvailabilityLog::in_words() const {
  return fmt::format("{} machine{} over {}, with times {}", machines, machines == 1 ? "" : "s", span_in_words(span),
                     unit ? "in units of " + format_quantity(*unit, Unit::seconds) : "as dates");
}

AvailabilityLog read_availability(const Path& file, Seconds unit) {
  check_size(file, largest_file);
  Records records(file, unit);
  (is_avt(file) ? read_avt : read_log_table)(file, records);
  return records.log();
}

}  // namespace weft
