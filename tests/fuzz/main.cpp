// libFuzzer's entry points. WEFT_PARSER names the parser, and the last argument is the folder of inputs.

#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include <fmt/format.h>

#include "tests/fuzz/parsers.hpp"

namespace {
const weft::Parser* chosen = nullptr;
}

// NOLINTBEGIN(readability-identifier-naming, readability-non-const-parameter)
extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  const char* name = std::getenv("WEFT_PARSER");
  const auto& parsers = weft::all_parsers();
  const auto found = std::ranges::find(parsers, name != nullptr ? name : "", &weft::Parser::name);
  if (found == parsers.end()) {
    for (const weft::Parser& parser : parsers) fmt::print("{}\n", parser.name);
    std::exit(name == nullptr ? 0 : 2);
  }
  chosen = &*found;
  if (const weft::Path inputs = (*argv)[*argc - 1]; is_directory(inputs))
    for (std::size_t i = 0; i < chosen->samples.size(); ++i)
      weft::write_file(inputs / fmt::format("sample-{}", i), chosen->samples[i]);
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static_cast<void>(chosen->accepts({reinterpret_cast<const char*>(data), size}));
  return 0;
}
// NOLINTEND(readability-identifier-naming, readability-non-const-parameter)
