#include <regex>
#include <set>
#include <utility>

#include "app/describe.hpp"
#include "core/text.hpp"
#include "tests/support.hpp"

namespace weft {
namespace {

std::vector<Path> files_under(const Path& folder, const std::string& extension) {
  std::vector<Path> files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(source(folder)))
    if (entry.path().extension() == extension) files.push_back(entry.path());
  std::ranges::sort(files);
  return files;
}

std::vector<Path> pages() {
  std::vector<Path> all = files_under("docs", ".md");
  all.push_back(source("README.md"));
  return all;
}

/// A page's `sh` blocks, and its blocks whose first line is a comment with a file's name, as one script.
std::string script_of(const Path& page) {
  std::string script;
  std::string closing;
  LineReader lines(page);
  for (std::string_view line; lines.next(line);) {
    if (line == "```" && !closing.empty()) {
      script += std::exchange(closing, "");
    } else if (!closing.empty()) {
      script += fmt::format("{}\n", line);
    } else if (line == "```sh") {
      closing = "\n";
    } else if ((line == "```yaml" || line == "```csv") && lines.next(line) && line.starts_with("# ")) {
      script += fmt::format("cat > {} <<'END'\n", line.substr(2));
      closing = "END\n";
    }
  }
  return script;
}

/// The names by which links reach a page's headings.
std::set<std::string> anchors_of(const Path& page) {
  std::set<std::string> anchors{""};
  LineReader lines(page);
  for (std::string_view line; lines.next(line);)
    if (line.starts_with("##"))
      anchors.insert(replaced(std::regex_replace(lower_case(line), std::regex("^#+ |[^a-z0-9 -]"), ""), " ", "-"));
  return anchors;
}

}  // namespace

TEST_CASE("every shipped scenario runs") {
  const auto scenarios = files_under("scenarios", ".yaml");
  REQUIRE_FALSE(scenarios.empty());
  for (const Path& scenario : scenarios) {
    const Words brief_run{"run", scenario, "-q", "--set", "run.max_samples=2e3"};
    const bool is_search = read_file(scenario).find("\noptimise:") != std::string::npos;
    const Ending ending = Workspace().weft(is_search ? Words{"optimise", scenario, "-q"} : brief_run);
    CAPTURE(scenario, ending.errors);
    CHECK(ending.succeeded());
  }
}

TEST_CASE("every system's example runs") {
  for (const System& system : all_systems())
    CHECK(Workspace().run(example_scenario(system), {"--set", "run.max_samples=2e4"}).points.size() > 1);
}

TEST_CASE("the commands in the manual run") {
  std::size_t scripts = 0;
  for (const Path& page : pages()) {
    const std::string script = script_of(page);
    if (script.empty()) continue;
    ++scripts;
    const Workspace here;
    copy(source("scenarios"), here / "scenarios", std::filesystem::copy_options::recursive);
    create_directory_symlink(Path(WEFT_PROGRAM).parent_path(), here / "build");
    const Ending ending = run_program({"bash", "-ec", "PATH=$PWD/build:$PATH\n" + script}, here.path()).value();
    CAPTURE(page, ending.errors);
    CHECK(ending.succeeded());
  }
  CHECK(scripts > 0);
}

TEST_CASE("the manual's links lead somewhere") {
  const std::regex link(R"(\]\(([^):#]*)#?([^):]*)\))");
  for (const Path& page : pages()) {
    const std::string text = read_file(page);
    for (auto match = std::sregex_iterator(text.begin(), text.end(), link); match != std::sregex_iterator(); ++match) {
      CAPTURE(page, match->str());
      const Path target = match->length(1) == 0 ? page : page.parent_path() / match->str(1);
      REQUIRE(exists(target));
      CHECK(anchors_of(target).contains(match->str(2)));
    }
  }
}

TEST_CASE("no two source files include each other") {
  // A file and its header count as one.
  const std::regex include(R"(#include "(\w+/[\w/]+)\.hpp")");
  std::set<std::pair<std::string, std::string>> includes;
  for (const char* folder :
       {"core", "platforms", "workloads", "analytic", "sim", "validate", "output", "report", "study", "app"})
    for (const char* extension : {".cpp", ".hpp"})
      for (const Path& file : files_under(folder, extension)) {
        const std::string text = read_file(file);
        for (std::sregex_iterator match(text.begin(), text.end(), include); match != std::sregex_iterator(); ++match)
          includes.emplace(relative(file, source("")).replace_extension(), match->str(1));
      }
  REQUIRE(includes.size() > 500);
  for (const auto& [one, other] : includes) {
    CAPTURE(one, other);
    CHECK((one == other || !includes.contains({other, one})));
  }
}

TEST_CASE("the page of keys is up to date") {
  CHECK(read_file(source("docs/reference/keys.md")) == reference_markdown());
}

}  // namespace weft
