#pragma once

#include <string>

#include <unistd.h>

#include "core/text.hpp"
#include "tests/support.hpp"

namespace weft {

/// The text that a script gives as the variable `answer`, run in Chromium at the end of `out/report.html`.
inline std::string in_browser(const Workspace& here, const std::string& script) {
  here.write("probe.html", here.read("out/report.html") + "<script>" + script +
                               "; document.documentElement.textContent = answer;</script>");
  Words command{"chromium",
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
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

}  // namespace weft
