#include "workloads/memory_trace.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <list>
#include <optional>
#include <utility>

#include "core/input_file.hpp"
#include "core/text.hpp"

namespace weft {
namespace {

using Words = std::vector<std::string_view>;

enum class Access { read, write, read_then_write, other };

std::optional<std::uint64_t> whole_number(std::string_view text, int base) {
  if (base == 16 && (text.starts_with("0x") || text.starts_with("0X"))) text.remove_prefix(2);
  std::uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value, base);
  return error == std::errc{} && end == text.end() ? value : std::optional<std::uint64_t>{};
}

std::optional<Access> read_or_write(std::string_view word) {
  if (is_one_of(word, {"r", "read", "l", "load"})) return Access::read;
  if (is_one_of(word, {"w", "write", "s", "store"})) return Access::write;
  return {};
}

std::optional<Access> lettered(std::string_view word) {
  // Lackey's M modifies a word. Dinero's m is a read of unknown kind.
  if (word == "M") return Access::read_then_write;
  if (word == "m") refuse("m may be Lackey's modify or Dinero's miscellaneous access; write M or r");
  return is_one_of(word, {"i"}) ? Access::other : read_or_write(word);
}

std::optional<Access> dinero_label(std::string_view word) {
  if (word == "0") return Access::read;
  if (word == "1") return Access::write;
  return word == "2" ? std::optional(Access::other) : std::nullopt;
}

/// Which words of a line hold what.
struct Format {
  std::string_view form;
  std::optional<std::size_t> processor;
  std::size_t access;
  std::size_t address;
  std::size_t most_words;
  std::optional<Access> (*access_in)(std::string_view);
  std::string_view accesses = "r or w";

  [[nodiscard]] bool has_room_in(const Words& words) const {
    return words.size() > std::max({processor.value_or(0), access, address}) && words.size() <= most_words;
  }
  [[nodiscard]] bool fits(const Words& words) const {
    return has_room_in(words) && (!processor || whole_number(words[*processor], 10)) && access_in(words[access]) &&
           whole_number(words[address], 16);
  }
};

constexpr Format own_format{"processor r|w hex-address", 0, 1, 2, 3, read_or_write};
constexpr Format pinatrace{"instruction: R|W hex-address", {}, 1, 2, 5, read_or_write};
constexpr std::array one_processor_formats{
    Format{"R|W hex-address", {}, 0, 1, 3, lettered, "R, W, L, S, M or I"},
    Format{"0|1|2 hex-address", {}, 0, 1, 3, dinero_label, "0 for a read, 1 for a write or 2 for an instruction"},
};
constexpr Format address_first{"hex-address R|W", {}, 1, 0, 2, read_or_write};

std::optional<Format> format_in_header(std::string_view line) {
  const Words words = words_of(line);
  ColumnNames header(Cells(words.begin(), words.end()));
  const auto processor = header.take({"processor", "cpu", "core", "proc", "node", "thread", "tid"});
  const auto access = header.take({"access", "op", "operation", "type", "rw"});
  const auto address = header.take({"address", "addr"});
  if (!access || !address) return {};
  return Format{"the columns of the header", processor, *access, *address, words.size(), read_or_write};
}

std::optional<Format> format_of(const Words& words) {
  if (words[0].ends_with(':') && pinatrace.fits(words)) return pinatrace;
  // A short number is rather a processor, in a line that lacks its address.
  if (words[0].size() > 2 && address_first.fits(words)) return address_first;
  // A faulty first line of this kind is still no title.
  if (words.size() == 3 && read_or_write(words[1])) return own_format;
  const auto* const found =
      std::ranges::find_if(one_processor_formats, [&](const Format& each) { return each.fits(words); });
  if (found != one_processor_formats.end()) return *found;
  const bool starts_as_own = words.size() <= 3 && whole_number(words[0], 10);
  return starts_as_own || (words.size() > 1 && read_or_write(words[1])) ? std::optional(own_format) : std::nullopt;
}

class TraceFile {
 public:
  TraceFile(const Path& file, std::size_t own_processor, std::size_t processors)
      : file_(file), lines_(file), own_processor_(own_processor), processors_(processors) {}

  /// Passes on the references of the next line that has any. False at the end.
  bool read_next(const std::function<void(const MemoryReference&)>& take) {
    for (std::string_view line; lines_.next(line);) {
      std::optional<Line> read;
      try {
        read = parse(line);
      } catch (const InputError& error) {
        refuse("{}: {}", lines_.place(), error.what());
      }
      if (!read || read->access == Access::other) continue;
      if (read->access != Access::write) take({read->processor, false, read->address});
      if (read->access != Access::read) take({read->processor, true, read->address});
      return has_references_ = true;
    }
    if (!has_references_)
      refuse(
          "{}: has no line of the form `processor r|w hex-address`, nor a read or write as Lackey, Dinero or "
          "pinatrace give it",
          file_.string());
    return false;
  }

 private:
  struct Line {
    std::size_t processor;
    Access access;
    std::uint64_t address;
  };

  std::optional<Line> parse(std::string_view line) {
    Words words = words_of(line);
    // printf's `0x%8lx` pads a short address with spaces.
    if (words.size() > 1) std::erase_if(words, [](std::string_view word) { return same_name(word, "0x"); });
    // Valgrind's own lines start with its process number, as in ==123==.
    if (words.empty() || words[0].starts_with("==") || words[0].starts_with("--")) return {};
    if (!format_) format_ = header_ && header_->fits(words) ? header_ : format_of(words);
    if (!format_) {
      // What follows a header is no title, unless it is a header itself.
      const std::optional<Format> above = std::exchange(header_, format_in_header(line));
      if (!header_) format_ = above;
    }
    if (!format_) {
      expect_title(line);
      return {};
    }

    if (!format_->has_room_in(words)) refuse("expected `{}`, got {}", format_->form, excerpt(trimmed(line)));
    const std::size_t processor = format_->processor ? processor_in(words[*format_->processor]) : own_processor_;
    const auto access = format_->access_in(words[format_->access]);
    if (!access) refuse("access: expected {}, got {}", format_->accesses, excerpt(words[format_->access]));
    const auto address = whole_number(words[format_->address], 16);
    if (!address) refuse("address: expected up to 16 hexadecimal digits, got {}", excerpt(words[format_->address]));
    return Line{processor, *access, *address};
  }

  [[nodiscard]] std::size_t processor_in(std::string_view word) const {
    const auto processor = whole_number(word, 10);
    if (!processor) refuse("processor: expected a whole number from 0, got {}", excerpt(word));
    if (*processor >= processors_)
      refuse("processor: the {} nodes are numbered from 0, and this is {}; raise `nodes`, or take a larger fabric",
             processors_, *processor);
    return *processor;
  }

  Path file_;
  LineReader lines_;
  std::size_t own_processor_;
  std::size_t processors_;
  std::optional<Format> header_;  ///< What the last title line would mean as a header.
  std::optional<Format> format_;  ///< Set by the first reference.
  bool has_references_ = false;
};

}  // namespace

void read_memory_trace(const Path& file, std::size_t processors,
                       const std::function<void(const MemoryReference&)>& take) {
  const std::vector<Path> paths = files_matching(file);
  if (paths.size() > processors)
    refuse(
        "{}: matches {} files, one for each processor, and there are {} nodes; raise `nodes`, or take a larger fabric",
        file.string(), paths.size(), processors);
  std::list<TraceFile> files;
  for (const Path& path : paths) files.emplace_back(path, files.size(), processors);
  while (!files.empty()) files.remove_if([&](TraceFile& each) { return !each.read_next(take); });
}

}  // namespace weft
