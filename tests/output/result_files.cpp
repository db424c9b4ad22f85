#include "output/result_files.hpp"

#include "core/csv.hpp"
#include "core/text.hpp"
#include "report/pictures/fabric_picture.hpp"
#include "tests/support.hpp"

namespace weft {
namespace {

constexpr const char* sweep =
    "system: queue\nsweep: {service: [constant, exponential], rate: [200, 600]}\nrun: {samples: 1e4}";

/// Puts a folder of this format in `out`. Those of format 1 come without weft's records, as when they are passed on.
void make_folder(const Workspace& here, int format, const std::string& command) {
  if (format == 1)
    copy(source("tests/fixtures/format-1") / command, here / "out", std::filesystem::copy_options::recursive);
  else
    REQUIRE(here.command(command, sweep, {"--no-report"}).succeeded());
}

std::string refusal_in(const Path& folder) {
  return refusal_of([&] { return read_results(folder); });
}

/// The table as a spreadsheet saves it, with its numbers in this form of fmt's.
std::string saved_again(const Path& file, const std::string& form, char separator) {
  CsvReader reader(file);
  std::string text = "\uFEFF";
  for (Cells row; reader.next(row); text += "\r\n") {
    for (const std::string& cell : row) {
      const auto number = parse_number(cell);
      const std::string shown =
          number && *number != std::floor(*number) ? fmt::format(fmt::runtime(form), *number) : "";
      text += shown.empty() ? '"' + cell + '"' : replaced(shown, ".", separator == ';' ? "," : ".");
      text += separator;
    }
  }
  return text;
}

std::string with_empty_bands(const std::string& rows) {
  return replaced(replaced(rows, "\n", ",,\n"), ",note,,\n", ",note,predicted_low,predicted_high\n");
}

}  // namespace

TEST_CASE("stored: two writers and a reader of one folder meet only whole sets") {
  const Workspace here;
  const Results first = here.run(sweep, {"--set", "title=first"});
  const Results second = here.run(sweep, {"--set", "title=second", "--seed", "2"});
  const auto keep_writing = [&](const Results& results) {
    for (int round = 0; round < 50; ++round) write_results(results, Folder(here / "out"));
    return 0;
  };
  Child one([&] { return keep_writing(first); });
  Child two([&] { return keep_writing(second); });
  for (int round = 0; round < 100; ++round) {
    const Results read = read_results(here / "out");
    const Results& written = read.title == "first" ? first : second;
    REQUIRE(read.points[0].interval("wait")->value == written.points[0].interval("wait")->value);
  }
  CHECK(one.wait().succeeded());
  CHECK(two.wait().succeeded());
  CHECK(refusal_in(here / "out").empty());
}

TEST_CASE("stored: a file of another run is refused by name") {
  const auto [command, file] = GENERATE(table<std::string, std::string>(
      {{"run", "results.csv"}, {"run", "details.csv"}, {"saturate", "saturation.csv"}}));
  const Workspace here;
  const Workspace other;
  make_folder(here, 3, command);
  REQUIRE(
      other.command(command, sweep, {"--no-report", "--set", command == "run" ? "run.seed=2" : "service_time=1.1ms"})
          .succeeded());
  here.write("out/" + file, other.read("out/" + file));
  const Ending ending = here.weft({"validate", "out"});
  CHECK(ending.exit_status == 2);
  CHECK_THAT(ending.errors, has("out/" + file + ": "));
}

TEST_CASE("stored: a table that is empty, or cut at any line's end, is refused by name") {
  const int format = GENERATE(1, 3);
  const auto [command, file] = GENERATE(table<std::string, std::string>({{"run", "results.csv"},
                                                                         {"run", "details.csv"},
                                                                         {"predict", "results.csv"},
                                                                         {"saturate", "saturation.csv"},
                                                                         {"saturate", "saturation/results.csv"}}));
  const Workspace here;
  make_folder(here, format, command);
  const std::string whole = here.read("out/" + file);
  for (std::size_t size = 0; size < whole.size(); size = whole.find('\n', size) + 1) {
    CAPTURE(format, command, size);
    here.write("out/" + file, whole.substr(0, size));
    CHECK_THAT(refusal_in(here / (command == "saturate" ? "out/saturation" : "out")), has("out/" + file + ": "));
  }
  for (const char* reader : {"validate", "report"}) CHECK(here.weft({reader, "out"}).exit_status == 2);
}

TEST_CASE("stored: a cut shows in a folder of format 1 that has one point") {
  const Workspace here;
  make_folder(here, 1, "one-point");
  REQUIRE(refusal_in(here / "out").empty());
  const auto [cut, file] =
      GENERATE(table<std::string, std::string>({{"$d", "out/results.csv"}, {"2,$d", "out/details.csv"}}));
  REQUIRE(here.shell("sed -i " + shell_line({cut, file})).succeeded());
  CHECK_THAT(refusal_in(here / "out"), has(file + ": is cut short"));
}

TEST_CASE("stored: tables that a spreadsheet has saved again are read") {
  const int format = GENERATE(1, 3);
  const auto [form, separator] =
      GENERATE(table<std::string, char>({{"{:.15G}", ';'}, {"{:.6G}", ','}, {"{:.2E}", '\t'}}));
  const Workspace here;
  make_folder(here, format, "run");
  const double wait = read_results(here / "out").points.back().interval("wait")->value;
  for (const char* file : {"out/results.csv", "out/details.csv"})
    here.write(file, saved_again(here / file, form, separator));
  REQUIRE(here.shell("cd out; (head -1 results.csv; tail -n +2 results.csv | sort -r) > sorted; mv sorted results.csv")
              .succeeded());
  CHECK_THAT(read_results(here / "out").points.back().interval("wait")->value, WithinRel(wait, 0.005));
}

TEST_CASE("stored: folders of format 1 are judged and drawn") {
  const auto [command, stored, metric] = GENERATE(table<std::string, std::string, std::string>(
      {{"run", "out", "wait"}, {"predict", "out", "wait"}, {"saturate", "out/saturation", "limit"}}));
  const Workspace here;
  make_folder(here, 1, command);
  REQUIRE_THAT(here.read(stored + "/run.json"), has(R"("format": 1,)"));
  REQUIRE(here.weft({"validate", "out", "-o", "judged", "--no-report"}).succeeded());
  CHECK(here.read("judged/results.csv") == with_empty_bands(here.read(stored + "/results.csv")));
  CHECK(here.read("judged/details.csv") == here.read(stored + "/details.csv"));
  CHECK(refusal_in(here / "judged").empty());
  REQUIRE(here.weft({"report", "out"}).succeeded());
  CHECK_THAT(here.read(stored + "/report.html"), has("<figure id=\"" + metric + '"'));
}

TEST_CASE("stored: folders of format 2 keep their values, their pictures and their doubts") {
  const Workspace here;
  copy(source("tests/fixtures/format-2"), here.path(), std::filesystem::copy_options::recursive);
  REQUIRE_THAT(here.read("run/run.json"), has(R"("format": 2,)"));
  REQUIRE(here.weft({"validate", "run", "-o", "judged"}).succeeded());
  CHECK(here.read("judged/results.csv") == with_empty_bands(here.read("run/results.csv")));
  for (const char* folder : {"run", "judged"}) {
    const Results results = read_results(here / folder);
    // Both ways over 8 links to hosts and 8 between switches. The large tree has four classes of channel.
    CHECK(picture_of(results.points.at(1)).arrows.size() == 32);
    CHECK(picture_of(results.points.at(3)).arrows.size() == 4);
    CHECK(picture_of(results.points.at(3)).dots.front().count == 288);
    CHECK(results.points.at(3).estimate("latency")->is_tentative);
    CHECK(results.metric("throughput")->more_is_better);
  }
  CHECK_THAT(here.read("judged/report.html"), has("<figure id=\"fabric.2\""));
  REQUIRE(here.weft({"validate", "saturate", "-o", "searched"}).succeeded());
  CHECK(here.read("searched/results.csv") == with_empty_bands(here.read("saturate/saturation/results.csv")));
}

TEST_CASE("stored: a search still opens after its numbers are rounded, and a model is joined to it") {
  const Workspace here;
  make_folder(here, 1, "saturate");
  here.write("out/saturation/results.csv", saved_again(here / "out/saturation/results.csv", "{:.6G}", ','));
  here.write("mine.csv", "service,limit\nconstant,1000\nexponential,900\n");
  REQUIRE(
      here.weft({"validate", "out", "--model", "mine=mine.csv", "-o", "joined/saturation", "--no-report"}).succeeded());
  copy(here / "out/saturation.csv", here / "joined");
  CHECK(read_results(here / "joined/saturation").points[1].predicted("mine", "limit") == 900);
}

TEST_CASE("stored: an estimate's note is read back, whatever follows it") {
  const std::string note = GENERATE("tentative: too few bursts", "tentative: a | b, \"c\"", "= no prediction", "");
  const Status status = GENERATE(Status::imprecise, Status::saturated);
  const Workspace here;
  Results results = here.run(sweep);
  results.points[1].predictions["exact"].notes["wait"] = "a remark";
  results.points[2].predictions["exact"].metrics["wait"] = infinity;
  results.points[3].predictions.clear();
  for (PointResult& point : results.points) {
    point.simulated.metrics["wait"].note = note;
    point.simulated.metrics["wait"].status = status;
  }
  write_results(results, Folder(here / "out"));
  const Results read = read_results(here / "out");
  for (const PointResult& point : read.points) CHECK(point.estimate("wait")->note == note);
  write_results(read, Folder(here / "again"));
  CHECK(here.read("again/results.csv") == here.read("out/results.csv"));
}

}  // namespace weft
