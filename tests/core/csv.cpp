#include "core/csv.hpp"

#include "core/random.hpp"
#include "tests/support.hpp"

namespace weft {
namespace {

std::vector<Cells> rows_in(const std::string& text) {
  const Workspace here;
  CsvReader reader(here.write("t.csv", text));
  std::vector<Cells> rows;
  for (Cells row; reader.next(row);) rows.push_back(row);
  return rows;
}

}  // namespace

TEST_CASE("a table reads the same however it was saved") {
  const std::string text = GENERATE("a,b\n1,2\n", "\uFEFFa,b\r\n1,2\r\n", "a;b\n\n;\n1;2", "a\tb\r1\t2\r",
                                    "# note\n\"a\", b ,\n1,2,\n", "a  b\n1 2\n");
  CHECK(rows_in(text) == std::vector<Cells>{{"a", "b"}, {"1", "2"}});
}

TEST_CASE("an open quote is refused at its line") {
  CHECK_THAT(refusal_of([] { return rows_in("a,b\n1,\"2\n3,4\n"); }), has("t.csv:2: a quote opens"));
}

TEST_CASE("a point that could mark thousands is refused among decimal commas") {
  CHECK(rows_in("a;1.200\nb;3.5").size() == 2);
  CHECK_THAT(refusal_of([] { return rows_in("a;1.200\nb;3,5"); }), has("t.csv:1: '1.200' is ambiguous"));
}

TEST_CASE("any text survives a CSV file and never starts a formula") {
  constexpr std::string_view alphabet = "a1,;|\t\"' =+-@#\n";
  Random random(2);
  std::vector<Cells> rows(300);
  std::string text;
  for (Cells& row : rows) {
    row = {"first", "", "last"};
    while (random.chance(0.8)) row[1] += alphabet[random.below(alphabet.size())];
    text += csv_line(row);
  }
  std::vector<Cells> read = rows_in(text);
  for (Cells& row : read) {
    CHECK_FALSE(row.at(1).starts_with('='));
    row[1] = csv_text(row[1]);
  }
  CHECK(read == rows);
}

}  // namespace weft
