#include "report/html/page.hpp"

#include <algorithm>

#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <fmt/format.h>
#include <zlib.h>

#include "core/text.hpp"
#include "page_script.hpp"
#include "page_style.hpp"
#include "report/html/chart.hpp"
#include "report/html/picture.hpp"
#include "report/html/tables.hpp"
#include "report/plot_csv.hpp"
#include "report/styling.hpp"

namespace weft {
namespace {

/// The markers of all plots. The numbered ones are those that gnuplot draws.
constexpr std::string_view mark_shapes = R"(<svg class="shapes" aria-hidden="true"><defs>
<circle id="mark-0" r="3.2" class="filled"/><path id="mark-1" d="M-3-3h6v6h-6Z"/><path id="mark-2" d="M0-4l4 7h-8Z"/>
<path id="mark-3" d="M0-4l4 4-4 4-4-4Z"/><path id="mark-4" d="M0 4l4-7h-8Z"/><circle id="mark-5" r="3.4"/>
<path id="mark-6" d="M-3-3h6v6h-6Z" class="filled"/><path id="mark-7" d="M0-4l4 4-4 4-4-4Z" class="filled"/>
<path id="mark-saturated" d="M0-4l4 7h-8Z" class="filled"/><path id="mark-deadlocked" d="M-3.5-3.5l7 7m0-7l-7 7"/>
<circle id="mark-ring" r="6.3" fill="none"/><circle id="mark-busiest" r="10"/>
</defs></svg>)";

/// A button that saves a file. The page holds the file deflated and in base 64.
std::string download_button(std::string_view label, const std::string& name, const std::string& content) {
  std::vector<Bytef> deflated(compressBound(content.size()));
  uLongf size = deflated.size();
  if (compress(deflated.data(), &size, reinterpret_cast<const Bytef*>(content.data()), content.size()) != Z_OK)
    throw std::bad_alloc();
  using namespace boost::archive::iterators;
  using Base64 = base64_from_binary<transform_width<const Bytef*, 6, 8>>;
  return fmt::format(R"( <button data-file="{0}" data-content="{1}" aria-label="Save {0}">{2}</button>)", name,
                     std::string(Base64(deflated.data()), Base64(deflated.data() + size)), label);
}

std::string drawing_of(const Plot& plot) {
  if (!plot.picture.arrows.empty()) return picture_html(plot);
  return plot.cells.empty() ? chart_html(plot) : map_html(plot);
}

std::string figure_html(const Plot& plot, const std::map<std::string, std::string>& images) {
  std::string files = download_button("CSV", plot.name + ".csv", plot_csv(plot));
  if (const auto image = images.find(plot.name); image != images.end())
    files.insert(0, download_button("SVG", plot.name + ".svg", image->second));
  return fmt::format(R"(<figure id="{}"{}><div class="title">{}</div><div class="note">{}</div>{})"
                     "<figcaption>{}{}</figcaption></figure>\n",
                     plot.name, plot.cells.empty() ? "" : R"( class="wide")", xml_escaped(plot.title),
                     xml_escaped(plot.note), drawing_of(plot), xml_escaped(plot.caption), files);
}

std::string element(std::string_view tag, const std::string& text) {
  return fmt::format("<{0}>{1}</{0}>\n", tag, xml_escaped(text));
}

}  // namespace

Page::Page(std::string title, PlotSettings settings) : title_(std::move(title)), settings_(std::move(settings)) {}

void Page::section(const std::string& heading, const std::string& short_name) {
  contents_.push_back(short_name.empty() ? heading : short_name);
  parts_.emplace_back(fmt::format("<h2 id=\"section:{}\">{}</h2>\n", contents_.size(), xml_escaped(heading)));
}

void Page::subheading(const std::string& text) { parts_.emplace_back(element("h3", text)); }

void Page::paragraph(const std::string& text) {
  if (!text.empty()) parts_.emplace_back(element("p", text));
}

void Page::list(const std::vector<std::string>& items) {
  std::string text;
  for (const std::string& item : items) text += element("li", item);
  if (!items.empty()) parts_.emplace_back("<ul>\n" + text + "</ul>\n");
}

void Page::definitions(const Explanations& terms) {
  std::string text;
  for (const auto& [term, meaning] : terms) text += "<div>" + element("dt", term) + element("dd", meaning) + "</div>";
  if (!terms.empty()) parts_.emplace_back("<dl>\n" + text + "</dl>\n");
}

void Page::code(const std::string& text) { parts_.emplace_back(element("pre", text)); }

void Page::table(const Table& table) {
  if (!table.rows.empty()) parts_.emplace_back(table_html(table));
}

void Page::enclose(const std::string& opening, const Content& content, const std::string& closing) {
  parts_.emplace_back(opening);
  content();
  parts_.emplace_back(closing);
}

void Page::folded(const std::string& summary, const Content& content) {
  enclose("<details>" + element("summary", summary), content, "</details>\n");
}

void Page::side_by_side(const Content& content) { enclose("<div class=\"columns\">\n", content, "</div>\n"); }

void Page::choice(const std::vector<std::string>& names, std::size_t first,
                  const std::function<void(std::size_t)>& content) {
  std::string buttons;
  for (std::size_t i = 0; i < names.size(); ++i)
    buttons += fmt::format(R"(<label><input type="radio" name="choice-{}" value="{}" autocomplete="off"{}> {}</label>)",
                           parts_.size(), i, i == first ? " checked" : "", xml_escaped(names[i]));
  enclose(
      R"(<div class="choice"><div role="radiogroup">)" + buttons + "</div>\n",
      [&] {
        for (std::size_t i = 0; i < names.size(); ++i)
          enclose(i == first ? "<section>" : "<section hidden>", [&] { content(i); }, "</section>\n");
      },
      "</div>\n");
}

void Page::plots(std::vector<Plot> plots) {
  if (plots.empty()) return;
  for (Plot& plot : plots) {
    apply(settings_, plot);
    std::ranges::replace_if(plot.name, [](unsigned char c) { return std::isalnum(c) == 0 && c != '_'; }, '-');
    if (const int count = ++name_counts_[plot.name]; count > 1) plot.name += fmt::format(".{}", count);
  }
  enclose("<div class=\"plots\">\n", [&] { std::ranges::move(plots, std::back_inserter(parts_)); }, "</div>\n");
}

std::string Page::html(const std::map<std::string, std::string>& images) const {
  std::string links;
  for (std::size_t i = 0; i < contents_.size(); ++i)
    links += fmt::format("<a href=\"#section:{}\">{}</a>\n", i + 1, xml_escaped(contents_[i]));
  std::string body;
  for (const auto& part : parts_) {
    const auto* text = std::get_if<std::string>(&part);
    body += text != nullptr ? *text : figure_html(std::get<Plot>(part), images);
  }
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{0}</title>
<style>{1}</style>
</head>
<body>
{2}
<h1>{0}</h1>
<nav><details><summary>Contents</summary>
{3}</details></nav>
<main>
{4}</main>
<div class="tooltip" role="status" hidden></div>
<script>{5}</script>
</body>
</html>
)",
                     xml_escaped(title_), page_style, mark_shapes, links, body, page_script);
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
