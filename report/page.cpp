#include "report/page.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/text.hpp"
#include "report/styling.hpp"

namespace weft {
namespace {

constexpr std::string_view style = R"(
body { font: 16px/1.5 system-ui, sans-serif; color: #1c2430; max-width: 76rem; margin: 0 auto; padding: 1rem; }
h1, h2, h3, p, li { overflow-wrap: anywhere; }
h1 { font-size: 1.7rem; line-height: 1.25; margin-bottom: .3rem; }
h2 { font-size: 1.3rem; margin-top: 2.2rem; border-bottom: 1px solid #d5dbe3; }
p, ul { max-width: 54rem; }
.plots { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(100%, 30rem), 1fr)); gap: 1rem; }
figure { margin: 0; break-inside: avoid; }
figcaption { font-size: .85rem; color: #4a5566; }
figure svg { width: 100%; height: auto; }
.scroll, pre { overflow-x: auto; }
pre { background: #f3f5f8; padding: .7rem; white-space: pre-wrap; overflow-wrap: anywhere; }
table { border-collapse: collapse; margin: .7rem 0; font-size: .9rem; font-variant-numeric: tabular-nums; }
th, td { padding: .2rem .7rem; border-bottom: 1px solid #e3e7ed; text-align: left; vertical-align: top; }
.numeric th, .numeric td { text-align: right; white-space: nowrap; }
.holds { color: #00699f; }
.fails { color: #b84a00; font-weight: 600; }
.unclear, .untestable { color: #666; font-style: italic; }
summary { cursor: pointer; color: #00699f; }
)";

}  // namespace

Page::Page(const std::string& title, PlotSettings settings) : title_(title), settings_(std::move(settings)) {
  heading(title, 1);
}

void Page::heading(const std::string& text, int level) {
  parts_.emplace_back(fmt::format("<h{0}>{1}</h{0}>\n", level, xml_escaped(text)));
}

void Page::paragraph(const std::string& text) { parts_.emplace_back(fmt::format("<p>{}</p>\n", xml_escaped(text))); }

void Page::list(const std::vector<std::string>& items) {
  if (items.empty()) return;
  std::string text = "<ul>\n";
  for (const std::string& item : items) text += fmt::format("<li>{}</li>\n", xml_escaped(item));
  parts_.emplace_back(text + "</ul>\n");
}

void Page::code(const std::string& text) { parts_.emplace_back(fmt::format("<pre>{}</pre>\n", xml_escaped(text))); }

void Page::table(const Table& table) {
  if (!table.rows.empty()) parts_.emplace_back(table.html());
}

void Page::folded_table(const std::string& summary, const Table& table) {
  parts_.emplace_back(
      fmt::format("<details><summary>{}</summary>\n{}</details>\n", xml_escaped(summary), table.html()));
}

void Page::folded_code(const std::string& summary, const std::string& text) {
  parts_.emplace_back(fmt::format("<details><summary>{}</summary>\n<pre>{}</pre></details>\n", xml_escaped(summary),
                                  xml_escaped(text)));
}

void Page::plots(std::vector<Plot> plots) {
  if (plots.empty()) return;
  for (Plot& plot : plots) {
    apply(settings_, plot);
    std::ranges::replace_if(plot.name, [](unsigned char c) { return std::isalnum(c) == 0 && c != '_'; }, '-');
    if (const int count = ++name_counts_[plot.name]; count > 1) plot.name += fmt::format(".{}", count);
  }
  parts_.emplace_back("<div class=\"plots\">\n");
  parts_.insert(parts_.end(), plots.begin(), plots.end());
  parts_.emplace_back("</div>\n");
}

std::string Page::html(const std::map<std::string, std::string>& images) const {
  std::string body;
  for (const auto& part : parts_) {
    if (const auto* text = std::get_if<std::string>(&part)) {
      body += *text;
    } else if (const auto image = images.find(std::get<Plot>(part).name); image != images.end()) {
      body += fmt::format("<figure id=\"{}\">{}<figcaption>{}</figcaption></figure>\n", xml_escaped(image->first),
                          image->second.substr(image->second.find("<svg")), xml_escaped(std::get<Plot>(part).caption));
    }
  }
  return fmt::format(
      "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<title>{}</title>\n<style>{}</style>\n"
      "</head>\n<body>\n{}</body>\n</html>\n",
      xml_escaped(title_), style, body);
}

void Page::write(const Folder& folder, const std::vector<std::string>& formats, const RunGnuplot& run_gnuplot) const {
  std::vector<Plot> all;
  for (const auto& part : parts_)
    if (const auto* plot = std::get_if<Plot>(&part)) all.push_back(*plot);
  try {
    folder.write("report.html", html(draw(all, folder, formats, run_gnuplot)));
  } catch (const PlotError&) {
    folder.write("report.html", html({}));
    throw;
  }
}

}  // namespace weft
