#include "app/commands.hpp"

#include <algorithm>
#include <regex>

#include "app/console_observer.hpp"
#include "app/describe.hpp"
#include "app/interrupt.hpp"
#include "app/json_output.hpp"
#include "app/log.hpp"
#include "app/output.hpp"
#include "app/schema.hpp"
#include "app/show.hpp"
#include "core/errors.hpp"
#include "core/text.hpp"
#include "output/manifest.hpp"
#include "output/measured_file.hpp"
#include "output/result_files.hpp"
#include "report/designs_report.hpp"
#include "report/report.hpp"
#include "study/booksim/import.hpp"
#include "study/optimise/optimise.hpp"
#include "study/optimise/survey.hpp"
#include "study/scenario/plots.hpp"
#include "study/scenario/reader.hpp"
#include "study/study.hpp"
#include "study/submitted_inputs.hpp"
#include "validate/user_predictions.hpp"

namespace weft {
namespace {

Study study_of(const Options& options) { return Study(read_scenario(options.scenario, options.settings)); }

Path folder_of(const Options& options) {
  if (!options.output.empty()) return options.output;
  return "results" / (options.scenario == "-" ? "scenario" : options.scenario.stem());
}

Path stored_results(const Path& folder) {
  return !exists(folder / "run.json") && exists(folder / search_folder / "run.json") ? folder / search_folder : folder;
}

Exit publish(const Results& results, const Options& options, const Folder& folder, const Path& table) {
  if (options.json) {
    show(json_of(results, folder));
  } else {
    print(results);
    show("Results: {}\n", table.string());
    if (results.has_measurements()) show("Errors against the machine: {}\n", (folder / measured_file).string());
    if (folder.has_written(messages_file)) show("Messages: {}\n", (folder / messages_file).string());
  }
  const Exit report = write_report([&] { return report_of(read_results(folder.path())); }, options, folder);
  return std::max(report, verdict_on(results));
}

/// The last part of each path, or the whole paths if those are not all different.
std::vector<std::string> names_of(const std::vector<Path>& folders) {
  std::vector<std::string> names;
  for (const Path& folder : folders) names.push_back(weakly_canonical(folder / "run.json").parent_path().filename());
  if (std::set(names.begin(), names.end()).size() < names.size()) names.assign(folders.begin(), folders.end());
  return names;
}

/// Reads `I/N`.
Shard parse_shard(const std::string& text) {
  std::smatch parts;
  if (text.size() < 30 && std::regex_match(text, parts, std::regex(R"((\d{1,9})/(\d{1,9}))"))) {
    const Shard shard{std::stoul(parts[1]), std::stoul(parts[2])};
    if (shard.number >= 1 && shard.number <= shard.count) return shard;
  }
  refuse("--shard: expected I/N with I from 1 to N, got {}", excerpt(text));
}

Exit finish_shard(const Results& results, Shard shard) {
  const Exit exit = verdict_on(results);
  if (exit == Exit::done)
    show("Shard {}/{} has stored {} of {} points. Run without --shard to merge.\n", shard.number, shard.count,
         shard.share_of(results.points.size()), results.points.size());
  return exit;
}

/// False if sbatch submitted nothing, as with `--test-only`.
bool run_on_slurm(const Study& study, Simulator& simulator, const SubmittedInputs& inputs, const Options& options,
                  const Folder& folder, Observer& observer) {
  if (simulator.count_missing(study.jobs()) == 0) return true;
  std::vector<std::string> arguments{"run",      options.scenario.string(), "-o", folder.path().string(),
                                     "--inputs", inputs.folder().string()};
  for (const std::string& setting : options.settings) arguments.push_back("--set=" + setting);
  if (options.simulation.force) arguments.emplace_back("--force");
  if (const auto answer = run_job_array(arguments, study.points().size(), options.slurm_request, folder, observer)) {
    if (options.json)
      log::warn(*answer + "No job was submitted.");
    else
      show("{}No job was submitted.\n", *answer);
    return false;
  }
  simulator.stop_forcing();
  if (const std::size_t left = simulator.count_missing(study.jobs()); left > 0 && !interrupted())
    log::warn(fmt::format("The job array left {} points undone, so they run here. Its logs are in {}.", left,
                          (folder.records() / "slurm").string()));
  return true;
}

std::pair<std::string, std::string> split_at_equals(const std::string& text, std::string_view expected) {
  const std::size_t equals = text.find('=');
  if (equals == std::string::npos) refuse("expected {}, got {}", expected, excerpt(text));
  return {std::string(trimmed(text.substr(0, equals))), text.substr(equals + 1)};
}

void judge_by(Results& results, const std::string& setting) {
  const auto [key, text] = split_at_equals(setting, "KEY=VALUE");
  Validation& validation = results.validation;
  if (same_name(key, "validate.require")) {
    const std::vector<std::string> sources = results.sources();
    validation.require = required_models(text, {sources.begin() + 1, sources.end()});
    return;
  }
  const Declarations declarations = declarations_of<Validation>();
  const Parameter* parameter = find_parameter(declarations, key);
  if (parameter == nullptr)
    refuse("{}: stored results take validate.tolerance, validate.up_to and validate.require", one_line(key));
  const double value = std::get<double>(parameter->parse(text));
  if (parameter->key == "validate.tolerance")
    validation.tolerance = value;
  else
    validation.up_to = value;
}

}  // namespace

Exit run_command(const Options& options) {
  const Stopwatch watch;
  if (options.slurm && options.scenario == "-") refuse("--slurm needs the scenario in a file, for its tasks to read");
  const Shard shard = options.shard.empty() ? Shard{} : parse_shard(options.shard);
  const Snapshots submitted =
      options.submitted_inputs.empty() ? Snapshots() : SubmittedInputs::load(options.submitted_inputs);
  Study study(read_scenario(options.scenario, options.settings, submitted));
  ConsoleObserver console;
  study.introduce_to(console);
  const Folder folder = claimed_folder(folder_of(options), options);
  Simulator simulator = study.make_simulator(folder, options.simulation);
  const InterruptGuard guard;
  const auto inputs = options.slurm ? std::make_unique<SubmittedInputs>(study.scenario(), folder) : nullptr;
  study.place_points(&simulator, options.simulation.workers, console);
  if (interrupted()) return verdict_on(study.results());
  if (options.slurm && !run_on_slurm(study, simulator, *inputs, options, folder, console)) return Exit::done;
  study.simulate(simulator, console, shard);
  if (!options.shard.empty()) return finish_shard(study.results(), shard);
  study.predict();
  save(study.results(), options, folder, watch);
  return publish(study.results(), options, folder, folder / "results.csv");
}

Exit predict_command(const Options& options) {
  const Stopwatch watch;
  Scenario scenario = read_scenario(options.scenario, options.settings);
  const Folder folder = claimed_folder(folder_of(options), options);
  // The folder's points are found only under the seeds that they were simulated with.
  if (scenario.goal && folder.has_written(designs_file)) prefer_common_random_numbers(scenario);
  Study study(std::move(scenario));
  ConsoleObserver console;
  study.introduce_to(console);
  const std::optional<Results> earlier = results_in(folder);
  if (!earlier || !study.resume_from(*earlier, folder)) {
    study.place_points(nullptr, options.simulation.workers, console);
    study.take_stored(folder);
  }
  study.predict();
  save(study.results(), options, folder, watch);
  return publish(study.results(), options, folder, folder / "results.csv");
}

Exit saturate_command(const Options& options) {
  const Stopwatch watch;
  Scenario scenario = read_scenario(options.scenario, options.settings);
  const Folder folder(folder_of(options));
  folder.claim({"saturation.csv"});
  const Folder inner = claimed_folder(folder / search_folder, options);
  const InterruptGuard guard;
  ConsoleObserver console;
  Results results = saturate(std::move(scenario), options.search, folder, options.simulation, console);
  results.validation.require.clear();
  stamp(results, options, watch);
  tell_of_earlier(write_search(results, folder));
  return publish(results, options, inner, folder / "saturation.csv");
}

Exit optimise_command(const Options& options) {
  const Stopwatch watch;
  Scenario scenario = read_scenario(options.scenario, options.settings);
  const Folder folder = claimed_folder(folder_of(options), options);
  folder.claim({designs_file});
  const InterruptGuard guard;
  ConsoleObserver console;
  DesignSearch search = optimise(std::move(scenario), folder, options.simulation, console);
  if (interrupted()) return verdict_on(search.results);
  search.results.validation.require.clear();
  stamp(search.results, options, watch);
  tell_of_earlier(write_results(search.results, folder, designs_csv(search)));
  if (options.json) {
    show(json_of(search, folder));
  } else {
    print(search);
    show("Results: {}\n", (folder / designs_file).string());
  }
  const Exit report = write_report([&] { return report_of(search); }, options, folder);
  return std::max(report, verdict_on(search.results));
}

Exit calibrate_command(const Options& options) {
  const Stopwatch watch;
  Scenario scenario = read_scenario(options.scenario, options.settings);
  const Folder folder = claimed_folder(folder_of(options), options);
  folder.claim({calibrated_file, measured_file});
  const InterruptGuard guard;
  ConsoleObserver console;
  const Calibration calibration = calibrate(std::move(scenario), options.where, folder, options.simulation, console);
  Study study(calibration.scenario);
  if (interrupted()) return verdict_on(study.results());
  folder.write(calibrated_file, calibrated_yaml(calibration));
  Simulator simulator = study.make_simulator(folder, options.simulation);
  study.simulate(simulator, console);
  study.predict();
  save(study.results(), options, folder, watch);
  if (options.json) {
    show(json_of(calibration, study.results(), folder));
  } else {
    print(calibration, study.results());
    show("Scenario: {}\nErrors:  {}\n", (folder / calibrated_file).string(), (folder / measured_file).string());
  }
  const Exit report = write_report([&] { return report_of(read_results(folder.path())); }, options, folder);
  return std::max(report, verdict_on(study.results()));
}

Exit validate_command(const Options& options) {
  const Path stored = stored_results(options.folders.front());
  Results results = read_results(stored);
  for (const std::string& model_file : options.model_files) {
    const auto [name, file] = read_at("--model", [&] { return split_at_equals(model_file, "NAME=FILE.csv"); });
    if (const std::size_t unmatched = join_predictions(results, name, file); unmatched > 0)
      log::warn(fmt::format("{}: {} row{} no point", file, unmatched, unmatched == 1 ? " matches" : "s match"));
  }
  for (const std::string& setting : options.settings) read_at("--set", [&] { judge_by(results, setting); });
  const Folder folder = claimed_folder(options.output.empty() ? stored : options.output, options);
  // Judging the models anew changes nothing of what `optimise` found in these results.
  const bool has_designs = Folder(stored).has_written(designs_file);
  tell_of_earlier(write_results(results, folder, has_designs ? read_file(stored / designs_file) : ""));
  return publish(results, options, folder, folder / "results.csv");
}

Exit report_command(const Options& options) {
  const std::vector<std::string> names = names_of(options.folders);
  const auto read_all = [&] {
    std::vector<Results> runs;
    for (const Path& folder : options.folders) runs.push_back(read_results(stored_results(folder)));
    set_plots(runs, options.settings, names);
    return runs;
  };
  // This first reading refuses a bad folder before anything is written.
  const Path usual = read_all().size() == 1 ? stored_results(options.folders.front()) : "results/overlay";
  const Folder folder(options.output.empty() ? usual : options.output);
  folder.claim({"report.html"});
  return write_report([&] { return report_of(read_all(), names); }, options, folder);
}

Exit check_command(const Options& options) {
  Scenario scenario = read_scenario(options.scenario, options.settings);
  const BadPoints bad_points = scenario.goal ? BadPoints::keep : BadPoints::refuse;
  const Study study(std::move(scenario), bad_points);
  if (study.scenario().goal) check_goal(study.scenario(), study.points());
  const std::size_t count = study.points().size();
  show("{}: {}, {} point{} of {}\n", options.scenario.string(), study.cautions().empty() ? "fine" : "can run", count,
       count == 1 ? "" : "s", study.scenario().system->description.name);
  for (const std::string& summary : study.files_read()) show("Read {}\n", one_line(summary));
  for (const std::string& caution : study.cautions()) show("Warning: {}\n", one_line(caution));
  return Exit::done;
}

Exit platform_command(const Options& options) {
  const Study study = study_of(options);
  for (const Path& file : export_platforms(study.scenario(), study.points(), Folder(folder_of(options))))
    show("{}\n", file.string());
  return Exit::done;
}

Exit import_command(const Options& options) {
  const std::string scenario = scenario_from_booksim(options.scenario, options.settings);
  // A scenario that cannot run is better refused now, with the file that the user has.
  try {
    const Study checked(parse_scenario(scenario, "scenario"));
  } catch (const InputError& error) {
    refuse("{}", std::regex_replace(error.what(), std::regex("^scenario:[0-9]+", std::regex::multiline),
                                    replaced(options.scenario.string(), "$", "$$")));
  }
  show(scenario);
  return Exit::done;
}

Exit describe_command(const Options& options) {
  if (options.schema) {
    show(scenario_schema());
  } else if (options.json) {
    show(options.subject.empty() ? json_of_systems() : json_of(system_named(options.subject)));
  } else if (options.markdown) {
    show(reference_markdown());
  } else if (options.subject.empty() && !options.example) {
    show(describe_systems());
  } else {
    const System& system = options.subject.empty() ? all_systems().front() : system_named(options.subject);
    show(options.example ? example_scenario(system) : describe(system));
  }
  return Exit::done;
}

}  // namespace weft
