#include "tests/support.hpp"

#include <cstdlib>

#include "output/result_files.hpp"
#include "study/workers.hpp"

namespace weft {
namespace {

Results results_of(const Workspace& here, const std::string& command, const std::string& scenario, Words flags) {
  flags.emplace_back("--no-report");
  const Ending ending = here.command(command, scenario, flags);
  INFO(ending.errors);
  REQUIRE(ending.succeeded());
  return read_results(here / (command == "saturate" ? "out/saturation" : "out"));
}

}  // namespace

Path source(const Path& name) { return WEFT_SOURCE / name; }

void skip(const std::string& why) {
  fmt::print("Skipped: {}\n", why);
  const auto report_to_ctest = [](int status, void* /*unused*/) {
    std::fflush(stdout);
    if (status == 0) std::_Exit(77);
  };
  on_exit(report_to_ctest, nullptr);
}

std::optional<Path> real_data(const Path& name) {
  if (exists(WEFT_DATA / name)) return WEFT_DATA / name;
  skip(name.string() + " is absent");
  return {};
}

std::string in_worker(const std::function<std::string()>& work) {
  try {
    return run_isolated("worker", work);
  } catch (const InputError& error) {
    return error.what();
  }
}

Path Workspace::write(const Path& name, std::string_view text) const {
  write_file(*this / name, text);
  return *this / name;
}

Ending Workspace::weft(Words arguments) const {
  arguments.insert(arguments.begin(), WEFT_PROGRAM);
  return run_program(arguments, path()).value();
}

Ending Workspace::command(const std::string& name, const std::string& scenario, const Words& flags) const {
  write("s.yaml", scenario);
  Words arguments{name, "s.yaml", "-q", "-o", "out"};
  arguments.insert(arguments.end(), flags.begin(), flags.end());
  return weft(arguments);
}

Results Workspace::run(const std::string& scenario, Words flags) const {
  return results_of(*this, "run", scenario, std::move(flags));
}

Results Workspace::predict(const std::string& scenario, Words flags) const {
  return results_of(*this, "predict", scenario, std::move(flags));
}

Results Workspace::saturate(const std::string& scenario, Words flags) const {
  return results_of(*this, "saturate", scenario, std::move(flags));
}

double limit_of(const PointResult& point, const std::string& model) {
  return point.table(model, tables::saturation).at(0).value;
}

double error_of(const PointResult& point, const std::string& model, const std::string& metric) {
  return point.predicted(model, metric).value() / point.interval(metric).value().value - 1;
}

double detail(const PointResult& point, const std::string& source, const std::string& table, const std::string& item) {
  for (const Detail& row : point.table(source, table))
    if (row.item == item) return row.value;
  throw std::out_of_range(fmt::format("{} has no {} in {}", source, item, table));
}

bool agree(const std::optional<Interval>& ours, double value, double half_width) {
  UNSCOPED_INFO(fmt::format("{} ± {} against {} ± {}", ours.value().value, ours->half_width(), value, half_width));
  return ours->low <= value + half_width && value - half_width <= ours->high;
}

}  // namespace weft
