#include "app/csv_rows.hpp"

#include <csv.h>

namespace weft {

std::vector<Cells> csv_rows(std::string_view text) {
  using Rows = std::vector<Cells>;
  const auto add_cell = [](void* cell, std::size_t size, void* rows) {
    static_cast<Rows*>(rows)->back().emplace_back(static_cast<const char*>(cell), size);
  };
  const auto end_row = [](int /*last_character*/, void* rows) { static_cast<Rows*>(rows)->emplace_back(); };
  Rows rows(1);
  csv_parser parser{};
  csv_init(&parser, 0);
  csv_set_space_func(&parser, [](unsigned char /*character*/) { return 0; });
  csv_parse(&parser, text.data(), text.size(), add_cell, end_row, &rows);
  csv_free(&parser);
  rows.pop_back();
  return rows;
}

}  // namespace weft
