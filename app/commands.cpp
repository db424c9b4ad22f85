#include "app/commands.hpp"

#include <algorithm>

#include "app/describe.hpp"
#include "app/log.hpp"
#include "app/output.hpp"
#include "app/scenario/reader.hpp"
#include "app/schema.hpp"
#include "app/study.hpp"
#include "app/workers.hpp"
#include "core/errors.hpp"
#include "core/text.hpp"
#include "validate/report.hpp"
#include "validate/result_files.hpp"
#include "validate/user_predictions.hpp"

namespace weft {
namespace {

/// Where a search keeps its results, so that they do not displace those of a run.
constexpr const char* search_folder = "saturation";

Study study_of(const Options& options) { return Study(read_scenario(options.scenario, options.settings)); }

Path folder_of(const Options& options) {
  return options.output.empty() ? "results" / options.scenario.stem() : options.output;
}

Path stored_results(const Path& folder) {
  return !exists(folder / "run.json") && exists(folder / search_folder / "run.json") ? folder / search_folder : folder;
}

Exit publish(const Results& results, const Options& options, const Folder& folder, const Path& table) {
  print(results);
  fmt::print("Results: {}\n", table.string());
  write_report([&] { return report_of(read_results(folder.path())); }, options, folder);
  return verdict_on(results);
}

Exit run_shard(const Study& study, Simulator& simulator, Shard shard) {
  const std::vector<Job> all = study.jobs();
  std::vector<Job> share;
  for (std::size_t i = shard.number - 1; i < all.size(); i += shard.count) share.push_back(all[i]);
  Results done{.system = study.scenario().system->description};
  done.points.resize(all.size());
  auto estimates = simulator.run(share);
  for (std::size_t i = 0; i < share.size(); ++i)
    done.points[shard.number - 1 + i * shard.count].simulated = std::move(estimates[i]);
  const Exit exit = verdict_on(done);
  if (exit == Exit::done)
    fmt::print("Shard {}/{} has stored {} of {} points. Run without --shard to merge.\n", shard.number, shard.count,
               share.size(), all.size());
  return exit;
}

void run_on_slurm(const Study& study, Simulator& simulator, const Options& options, const Folder& folder) {
  const std::size_t missing = simulator.count_missing(study.jobs());
  if (missing == 0) return;
  std::vector<std::string> arguments{"run", options.scenario.string(), "-o", folder.path().string()};
  for (const std::string& setting : options.settings) arguments.push_back("--set=" + setting);
  if (options.workforce.force) arguments.emplace_back("--force");
  run_job_array(arguments, study.points().size(), options.slurm_request, folder);
  simulator.trust_store();
  if (const std::size_t left = simulator.count_missing(study.jobs()); left > 0 && !interrupted())
    log::warn(fmt::format("The job array left {} points undone, so they run here. Its logs are in {}.", left,
                          (folder.records() / "slurm").string()));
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
  const Shard shard = parse_shard(options.shard.empty() ? "1/1" : options.shard);
  Study study = study_of(options);
  warn_of(study);
  const Folder folder = claimed_folder(folder_of(options), options);
  Simulator simulator(study.scenario(), folder, options.workforce);
  const InterruptGuard guard;
  study.place_points(&simulator, options.workforce.workers);
  if (interrupted()) return verdict_on(study.results());
  if (!options.shard.empty()) return run_shard(study, simulator, shard);
  if (options.slurm) run_on_slurm(study, simulator, options, folder);
  study.simulate(simulator);
  study.predict();
  save(study.results(), options, folder, watch);
  return publish(study.results(), options, folder, folder / "results.csv");
}

Exit predict_command(const Options& options) {
  const Stopwatch watch;
  Study study = study_of(options);
  warn_of(study);
  const Folder folder = claimed_folder(folder_of(options), options);
  study.place_points(nullptr, options.workforce.workers);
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
  Results results = saturate(std::move(scenario), options.search, folder, options.workforce);
  results.validation.require.clear();
  save(results, options, inner, watch);
  folder.write("saturation.csv", saturation_csv(results));
  return publish(results, options, inner, folder / "saturation.csv");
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
  write_results(results, folder);
  return publish(results, options, folder, folder / "results.csv");
}

Exit report_command(const Options& options) {
  std::vector<Results> runs;
  for (const Path& folder : options.folders) runs.push_back(read_results(stored_results(folder)));
  const Path usual = runs.size() == 1 ? stored_results(options.folders.front()) : "results/overlay";
  const Folder folder(options.output.empty() ? usual : options.output);
  folder.claim({"report.html"});
  write_report([&] { return report_of(runs); }, options, folder);
  return Exit::done;
}

Exit check_command(const Options& options) {
  const Study study = study_of(options);
  const std::size_t count = study.points().size();
  fmt::print("{}: {}, {} point{} of {}\n", options.scenario.string(), study.cautions().empty() ? "fine" : "can run",
             count, count == 1 ? "" : "s", study.scenario().system->description.name);
  for (const std::string& caution : study.cautions()) fmt::print("Warning: {}\n", one_line(caution));
  return Exit::done;
}

Exit platform_command(const Options& options) {
  const Study study = study_of(options);
  for (const Path& file : export_platforms(study.scenario(), study.points(), Folder(folder_of(options))))
    fmt::print("{}\n", file.string());
  return Exit::done;
}

Exit describe_command(const Options& options) {
  if (options.schema) {
    fmt::print("{}", scenario_schema());
  } else if (options.markdown) {
    fmt::print("{}", reference_markdown());
  } else if (options.subject.empty() && !options.example) {
    fmt::print("{}", describe_systems());
  } else {
    const System& system = options.subject.empty() ? all_systems().front() : system_named(options.subject);
    fmt::print("{}", options.example ? example_scenario(system) : describe(system));
  }
  return Exit::done;
}

}  // namespace weft
