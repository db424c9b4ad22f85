#include <nlohmann/json.hpp>

#include "tests/report/browser.hpp"

namespace weft {
namespace {

/// Parses each SVG under `plots/` and in the page as XML, and each data file as numbers. Prints one plot's text.
constexpr const char* strict_reader = R"(
import glob, re, sys
from xml.etree import ElementTree
page = open('out/report.html', encoding='utf-8').read()
for image in re.findall('<svg class="canvas".*?</svg>(?=</div></div>)', page, re.S): ElementTree.fromstring(image)
for name in glob.glob('out/plots/*.svg'): ElementTree.parse(name)
for name in glob.glob('out/plots/*.gp'): open(name, encoding='utf-8').read()
for name in glob.glob('out/plots/*.dat'):
    for line in open(name, encoding='utf-8'): [float(cell) for cell in line.partition('#')[0].split()]
for text in ElementTree.parse('out/plots/wait.svg').findall('.//{*}text'):
    sys.stdout.buffer.write(('[' + ''.join(text.itertext()).strip() + ']').encode())
)";

std::string read_strictly(const Workspace& here) {
  const Ending ending = run_program({"/usr/bin/python3", "-c", strict_reader}, here.path()).value();
  CHECK_THAT(ending.errors, Catch::Matchers::Equals(""));
  return ending.output;
}

}  // namespace

TEST_CASE("titles, labels, cases and models stay text in well-formed files") {
  const std::string text = GENERATE(as<std::string>{}, "a]]>b &#x41; &#xZ &lt;", R"(</svg><!-- "a" 'b' \ %s `ls` @x)");
  const auto with = [&](const std::string& start) { return nlohmann::json(start + text).dump(); };
  const std::string scenario = fmt::format(
      "system: queue\ntitle: {0}\ncases: {{{1}: {{}}, other: {{service: exponential}}}}\nsweep: {{rate: [200, 1500]}}\n"
      "models: {{{2}: {{wait: service_time}}}}\nplots: {{labels: {{rate: {3}}}}}\nrun: {{precision: 10%}}",
      with("T"), with("C"), with("M"), with("L"));
  const Workspace here;
  REQUIRE(here.command("run", scenario).succeeded());
  const auto has_them_all = [&](const std::string& shown) {
    CHECK_THAT(shown, has("[T" + text + "]") && has("[C" + text + "]") && has("[M" + text + "]") && has("[L" + text));
  };
  has_them_all(read_strictly(here));
  has_them_all(in_browser(here,
                          "const answer = [...document.querySelectorAll('figure .title, .legend span, .x-name')]"
                          ".map(e => `[${e.textContent.trim()}]`).join('')"));
  // The scripts alone draw the same.
  REQUIRE(here.shell("cd out/plots && rm *.svg && gnuplot *.gp").succeeded());
  has_them_all(read_strictly(here));
}

TEST_CASE("what XML cannot hold is drawn as a replacement character") {
  const Workspace here;
  REQUIRE(here.command("predict", "system: queue\nsweep: {rate: [100, 200]}", {"--set", "title=caf\xE9 \uFFFF\x01é"})
              .succeeded());
  CHECK_THAT(read_strictly(here), has("[caf\uFFFD \uFFFD é]"));
}

}  // namespace weft
