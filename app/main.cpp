#include <algorithm>
#include <sstream>

#include <CLI/CLI.hpp>

#include "app/commands.hpp"
#include "app/log.hpp"
#include "app/man_page.hpp"
#include "app/process_setup.hpp"
#include "app/show.hpp"
#include "core/errors.hpp"
#include "study/process.hpp"
#include "study/workers.hpp"

namespace weft {
namespace {

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", "weft " WEFT_VERSION);
    app_.add_flag_callback(
            "--man", [this] { throw CLI::CallForVersion(man_page(app_), 0); }, "Print the man page")
        ->trigger_on_parse();
    app_.require_subcommand(1);
    CLI::App& run = scenario_command("run", "Simulate and predict every point, and compare", run_command);
    add_report_flags(run);
    add_force_flag(run);
    add_cluster_flags(run);
    run.get_option("--json")->excludes("--shard");
    add_report_flags(scenario_command("predict", "Work out the models alone, at once", predict_command));

    CLI::App& saturate = scenario_command(
        "saturate", "Search for the system's limit, or for where a metric reaches a target", saturate_command);
    saturate.add_option("--along", options_.search.along, "The numeric key to search along [the system's load]")
        ->type_name("KEY");
    saturate.add_option("--until", options_.search.until, "A target, as in latency_p99=50us")
        ->type_name("METRIC=VALUE");
    add_report_flags(saturate);
    add_force_flag(saturate);

    CLI::App& optimise =
        scenario_command("optimise", "Find the best of the sweep's points under constraints", optimise_command);
    add_report_flags(optimise);
    add_force_flag(optimise);

    CLI::App& calibrate = scenario_command("calibrate", "Set a machine's keys from its measurements, and run with them",
                                           calibrate_command);
    calibrate
        .add_option("--where", options_.where, "Use only the rows that meet this, as in 'servers <= 4' [all rows]")
        ->type_name("FORMULA");
    add_report_flags(calibrate);
    add_force_flag(calibrate);

    CLI::App& validate =
        command("validate", "Judge stored results again, also against your own predictions", validate_command);
    validate.add_option("DIR", options_.folders, "A results folder")->required()->expected(1)->allow_extra_args(false);
    add_repeated(validate, "--model", options_.model_files, "NAME=FILE.csv", "Add a model from a table of predictions");
    add_repeated(validate, "--set", options_.settings, "KEY=VALUE", "Set a key under `validate`");
    add_output_flag(validate, "DIR itself");
    add_report_flags(validate);

    CLI::App& report = command("report", "Draw the report again; several folders are overlaid", report_command);
    report.add_option("DIR", options_.folders, "Results folders")->required();
    add_output_flag(report, "DIR itself, or results/overlay");
    add_repeated(report, "--set", options_.settings, "KEY=VALUE", "Set a key under `plots`");
    add_format_flag(report);

    CLI::App& reproduce =
        command("reproduce", "Set each paper's claims beside its formulas and the simulation", reproduce_command);
    reproduce.add_option("PAPER", options_.subject, "A first author, or a system [all five]");
    reproduce.add_flag("--quick", options_.quick, "Fewer points and wider intervals");
    reproduce.add_flag("--markdown", options_.markdown, "Print the manual's page of findings");
    add_output_flag(reproduce, "results/reproduce");
    add_run_flags(reproduce);
    add_report_flags(reproduce);
    add_force_flag(reproduce);
    reproduce.get_option("--json")->excludes("--markdown");

    scenario_command("check", "Check a scenario and the files it names, and run nothing", check_command);
    scenario_command("platform", "Write the SimGrid XML of each fabric, and a Graphviz file of it", platform_command);

    CLI::App& import =
        command("import", "Print the scenario that means the same as another simulator's file", import_command);
    import.add_option("FORMAT", options_.subject, "The simulator")
        ->required()
        ->transform(CLI::IsMember({"booksim"}, CLI::ignore_case));
    import.add_option("FILE", options_.scenario, "Its configuration")->required();
    import.add_option("SETTING", options_.settings, "KEY=VALUE, as on its own command line");

    CLI::App& record =
        command("record", "Record an MPI program, to replay it with `workload: mpi-trace`", record_command);
    record.add_option("COMMAND", options_.program, "After --, what starts the program: mpirun -np 4 ./program");
    add_output_flag(record, "recording");
    record.add_option("--mpicc", options_.mpicc, "The C compiler of the program's MPI [the one beside the launcher]")
        ->type_name("PROGRAM");
    record.add_flag("--force", options_.simulation.force, "Replace a recording that the folder holds");
    record.add_flag("--source", options_.source, "Print the recorder's C file, to link it into a program");

    CLI::App& describe =
        command("describe", "List the systems, or one system's parameters and metrics", describe_command);
    describe.add_option("SYSTEM", options_.subject, "The system to describe");
    describe.add_flag("--example", options_.example, "Print a scenario to start from");
    describe.add_flag("--schema", options_.schema, "Print a JSON Schema of scenario files, for editors");
    describe.add_flag("--markdown", options_.markdown, "Print the manual's page of keys and metrics");
    add_json_flag(describe)->excludes("--example")->excludes("--markdown");
  }

  Exit run(int argc, char** argv) {
    // What follows `--` is the program to record, or in a run on Slurm is for sbatch.
    char** const end = argv + argc;
    const bool records = argc > 1 && std::string_view(argv[1]) == "record";
    char** const dashes =
        std::find(records ? argv : std::find(argv, end, std::string_view("--slurm")), end, std::string_view("--"));
    if (dashes != end) (records ? options_.program : options_.slurm_request.options).assign(dashes + 1, end);
    try {
      app_.parse(static_cast<int>(dashes - argv), argv);
    } catch (const CLI::ParseError& error) {
      if (argc == 1) std::fputs(app_.help().c_str(), stderr);
      std::ostringstream help;
      const int status = app_.exit(error, help);
      show(help.str());
      return status == 0 ? Exit::done : Exit::bad_input;
    }
    options_.command_line = "weft " + shell_line({argv + 1, argv + argc});
    return chosen_(options_);
  }

 private:
  using Action = Exit (*)(const Options&);

  CLI::App& command(const std::string& name, const std::string& help, Action action) {
    CLI::App& added = *app_.add_subcommand(name, help);
    added.callback([this, action] { chosen_ = action; });
    added.add_flag_callback("-q,--quiet", [] { log::set_level(log::Level::quiet); }, "Show no progress");
    added.add_flag_callback(
        "-v,--verbose", [] { log::set_level(log::Level::verbose); }, "Show each point's seed and platform too");
    return added;
  }

  CLI::App& scenario_command(const std::string& name, const std::string& help, Action action) {
    CLI::App& added = command(name, help, action);
    added.add_option("SCENARIO", options_.scenario, "The scenario's YAML file, or - for standard input")->required();
    add_output_flag(added, "results/<scenario name>");
    add_repeated(added, "--set", options_.settings, "KEY=VALUE", "Set a key, or pin a swept one");
    add_run_flags(added);
    return added;
  }

  static CLI::Option* add_repeated(CLI::App& command, const std::string& flag, std::vector<std::string>& values,
                                   const std::string& form, const std::string& help) {
    return command.add_option(flag, values, help + "; may be repeated")->type_name(form)->allow_extra_args(false);
  }

  void add_output_flag(CLI::App& command, const std::string& usual) {
    command.add_option("-o,--output", options_.output, "The folder to write to [" + usual + "]")->type_name("DIR");
  }

  void add_run_flags(CLI::App& command) {
    command
        .add_option_function<std::string>(
            "--seed", [this](const std::string& seed) { options_.settings.push_back("run.seed=" + seed); },
            "The run's seed")
        ->type_name("N");
    command.add_option("-j,--jobs", options_.simulation.workers, "Simulations at a time [all cores]")
        ->type_name("N")
        ->check(CLI::Range(1, 4096));
  }

  void add_force_flag(CLI::App& command) {
    command.add_flag("--force", options_.simulation.force, "Simulate again what the folder already holds");
  }

  void add_cluster_flags(CLI::App& command) {
    CLI::Option* slurm =
        command.add_flag("--slurm", options_.slurm,
                         "Run the points as a Slurm job array, wait, and merge. Options after -- go to sbatch");
    command.add_option("--shards", options_.slurm_request.shards, "Tasks in that array [16]")
        ->type_name("N")
        ->check(CLI::Range(1, 100'000))
        ->needs(slurm);

    command.add_option("--shard", options_.shard, "Store every N-th point, from the I-th on, for a later run to merge")
        ->type_name("I/N")
        ->excludes(slurm);
    command
        .add_option("--inputs", options_.submitted_inputs, "For the tasks of --slurm: read the inputs from its copies")
        ->type_name("DIR");
  }

  void add_format_flag(CLI::App& command) {
    add_repeated(command, "--format", options_.formats, "FORMAT", "Draw the plots in this format too")
        ->delimiter(',')
        ->transform(CLI::IsMember({"svg", "pdf", "png"}, CLI::ignore_case));
  }

  CLI::Option* add_json_flag(CLI::App& command) {
    return command.add_flag("--json", options_.json, "Print one JSON object, and nothing else, on standard output");
  }

  void add_report_flags(CLI::App& command) {
    add_json_flag(command);
    command.add_flag("--no-report", options_.no_report, "Write no report and no plots");
    add_format_flag(command);
  }

  CLI::App app_{"weft checks closed-form performance models of interconnects against simulation.", "weft"};
  Options options_{.simulation = {available_cores()}};
  Action chosen_ = nullptr;
};

}  // namespace
}  // namespace weft

int main(int argc, char** argv) {
  try {
    weft::prepare_process();
    return static_cast<int>(weft::CommandLine().run(argc, argv));
  } catch (const weft::InputError& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return static_cast<int>(weft::Exit::bad_input);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "weft: %s\n", error.what());
    return static_cast<int>(weft::Exit::point_failed);
  }
}
