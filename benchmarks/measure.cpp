#include "benchmarks/measure.hpp"

#include <algorithm>
#include <ctime>
#include <sstream>

#include <sys/resource.h>

#include "core/errors.hpp"
#include "core/run_settings.hpp"
#include "sim/engine.hpp"
#include "study/platform_files.hpp"
#include "study/process.hpp"
#include "study/scenario/reader.hpp"
#include "study/study.hpp"
#include "study/workers.hpp"

namespace weft {

Cost timed(const std::function<double()>& work) {
  const std::clock_t start = std::clock();
  const double count = work();
  const Seconds time = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return {count, time, 1024 * static_cast<Bytes>(usage.ru_maxrss)};
}

Cost measure(const std::function<Cost()>& work, int rounds) {
  Cost best{.time = infinity};
  for (int round = 0; round < rounds; ++round) {
    std::istringstream figures(run_isolated("benchmark", [&] {
      const Cost cost = work();
      return fmt::format("{} {} {}", cost.count, cost.time, cost.memory);
    }));
    Cost cost;
    figures >> cost.count >> cost.time >> cost.memory;
    best = std::ranges::min(best, cost, {}, &Cost::time);
  }
  return best;
}

Cost command_cost(const std::string& command, const std::string& scenario, double points, int jobs) {
  return measure(
      [&] {
        const ScratchFolder scratch;
        write_file(scratch / "s.yaml", scenario);
        const Stopwatch watch;
        const Ending ending =
            run_program({WEFT_PROGRAM, command, "s.yaml", "-q", "--no-report", "--jobs", std::to_string(jobs)},
                        scratch.path())
                .value();
        if (!ending.succeeded()) throw std::runtime_error(ending.errors);
        rusage usage{};
        getrusage(RUSAGE_CHILDREN, &usage);
        return Cost{points, watch.elapsed(), 1024 * static_cast<Bytes>(usage.ru_maxrss)};
      },
      1);
}

Count counting(const std::string& item) {
  return [item](const Estimates& estimates) {
    return std::ranges::find_if(
               estimates.details,
               [&](const Detail& detail) { return detail.table == tables::messages && detail.item == item; })
        ->value;
  };
}

Cost simulation_cost(const std::string& scenario, int rounds, const Count& count) {
  const ScratchFolder scratch;
  const Folder folder(scratch.path());
  const Study study(parse_scenario(scenario, "benchmark"));
  const Scenario& read = study.scenario();
  const Values& values = study.points().front().values;
  const Path file = scratch / "platform.xml";
  run_isolated("benchmark", [&] {
    PlatformFiles files(read, folder);
    files.keep_for_run(values);
    write_file(file, read_file(files.private_copy(values).path(), std::string::npos));
    return "";
  });
  return measure(
      [&] {
        Engine engine(file);
        const auto fabric = read.fabric(values, &engine);
        return timed([&] { return count(read.system->simulate(values, *fabric, read.run_settings(), engine)); });
      },
      rounds);
}

}  // namespace weft
