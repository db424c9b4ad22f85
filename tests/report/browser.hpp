#pragma once

#include <string>

#include <unistd.h>

#include "core/text.hpp"
#include "tests/support.hpp"

namespace weft {

/// The text that a script gives as the variable `answer`, run in Chromium once the page has been drawn at this width.
/// The script finds what went wrong until then in `errors`.
inline std::string in_browser(const Workspace& here, const std::string& script, int width = 1280,
                              const Path& report = "out/report.html") {
  const std::string listener =
      "<script>const errors = []; addEventListener('error', e => errors.push(e.message ?? 'a file is missing'), true);"
      "console.error = console.warn = text => errors.push(text);</script>";
  const std::string probe = "<script>addEventListener('load', () => {" + script +
                            "; parent.document.documentElement.textContent = answer;});</script>";
  // Chromium's own window cannot be as narrow as a phone.
  const std::string framed = replaced(here.read(report), "<head>", "<head>" + listener) + probe;
  here.write("probe.html", fmt::format(R"(<meta charset="utf-8"><iframe width="{}" height="800" srcdoc="{}"></iframe>)",
                                       width, replaced(replaced(framed, "&", "&amp;"), "\"", "&quot;")));
  Words command{"chromium",
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--hide-scrollbars",
                "--user-data-dir=" + (here / "profile").string(),
                "--host-resolver-rules=MAP * ~NOTFOUND",
                "--window-size=1400,1000",
                "--dump-dom",
                "file://" + (here / "probe.html").string()};
  if (geteuid() == 0) command.emplace_back("--no-sandbox");
  const auto ending = run_program(command);
  if (!ending) {
    skip("chromium is not installed");
    return "";
  }
  const std::string& page = ending->output;
  const std::size_t start = page.find('>', page.find("<html")) + 1;
  const std::string text = page.substr(start, page.rfind("</html>") - start);
  return replaced(replaced(replaced(text, "&lt;", "<"), "&gt;", ">"), "&amp;", "&");
}

/// Text that overlaps other text, is cut off or is under 10 pixels, with every fold open and every choice shown, and
/// errors in the console. It is "legible" if there is none.
inline std::string layout_faults(const Workspace& here, int width, const Path& report = "out/report.html") {
  return in_browser(here, read_file(source("tests/report/layout_faults.js")), width, report).substr(0, 2000);
}

}  // namespace weft
