#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include "app/commands.hpp"
#include "app/log.hpp"
#include "app/workers.hpp"
#include "core/errors.hpp"
#include "core/process.hpp"

namespace weft {
namespace {

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", "weft " WEFT_VERSION);
    app_.require_subcommand(1);
    add_report_flags(scenario_command("run", "Simulate and predict every point, and compare", run_command));
    add_report_flags(scenario_command("predict", "Work out the models alone, at once", predict_command));
    scenario_command("check", "Check a scenario and the files it names, and run nothing", check_command);
    scenario_command("platform", "Write the SimGrid XML of each fabric, and a Graphviz file of it", platform_command);

    CLI::App& describe =
        command("describe", "List the systems, or one system's parameters and metrics", describe_command);
    describe.add_option("SYSTEM", options_.system, "The system to describe");
    describe.add_flag("--example", options_.example, "Print a scenario to start from");
    describe.add_flag("--markdown", options_.markdown, "Print the manual's page of keys and metrics");
  }

  Exit run(int argc, char** argv) {
    try {
      app_.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
      if (argc == 1) fmt::print(stderr, "{}", app_.help());
      return app_.exit(error) == 0 ? Exit::done : Exit::bad_input;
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
    added.add_option("SCENARIO", options_.scenario, "The scenario's YAML file")->required();
    added.add_option("-o,--output", options_.output, "The results folder [results/<scenario name>]")->type_name("DIR");
    added.add_option("--set", options_.settings, "Set a key, or pin a swept one; may be repeated")
        ->type_name("KEY=VALUE")
        ->allow_extra_args(false);
    added
        .add_option_function<std::string>(
            "--seed", [this](const std::string& seed) { options_.settings.push_back("run.seed=" + seed); },
            "The run's seed")
        ->type_name("N");
    added.add_option("-j,--jobs", options_.jobs, "Simulations at a time [all cores]")
        ->type_name("N")
        ->check(CLI::Range(1, 4096));
    return added;
  }

  void add_report_flags(CLI::App& command) {
    command.add_flag("--no-report", options_.no_report, "Write no report and no plots");
  }

  CLI::App app_{"weft checks closed-form performance models of interconnects against simulation.", "weft"};
  Options options_{.jobs = available_cores()};
  Action chosen_ = nullptr;
};

}  // namespace
}  // namespace weft

int main(int argc, char** argv) {
  try {
    return static_cast<int>(weft::CommandLine().run(argc, argv));
  } catch (const weft::InputError& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return static_cast<int>(weft::Exit::bad_input);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "weft: %s\n", error.what());
    return static_cast<int>(weft::Exit::point_failed);
  }
}
