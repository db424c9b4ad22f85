#pragma once

#include <functional>
#include <string>
#include <variant>
#include <vector>

#include "report/gnuplot/gnuplot.hpp"
#include "report/plot.hpp"
#include "report/table.hpp"
#include "validate/results.hpp"

namespace weft {

/// An HTML page that needs no other file. All text is escaped on the way in.
class Page {
 public:
  /// Adds to the page.
  using Content = std::function<void()>;

  explicit Page(std::string title, PlotSettings settings = {});

  /// Starts a section, which the contents list under `short_name` if it has one.
  void section(const std::string& heading, const std::string& short_name = "");
  void subheading(const std::string& text);
  void paragraph(const std::string& text);
  void list(const std::vector<std::string>& items);
  void definitions(const Explanations& terms);
  void code(const std::string& text);
  void table(const Table& table);
  /// Their names are made unique, and fit for files.
  void plots(std::vector<Plot> plots);

  /// It opens on a click.
  void folded(const std::string& summary, const Content& content);
  /// Each part of it takes a column, where there is room for that.
  void side_by_side(const Content& content);
  /// The reader picks one of several contents by its name, and sees that numbered `first` until then.
  void choice(const std::vector<std::string>& names, std::size_t first,
              const std::function<void(std::size_t)>& content);

  /// Has gnuplot draw the plots, and writes `report.html`. If gnuplot fails, the page offers no SVG, and this throws.
  void write(const Folder& folder, const std::vector<std::string>& formats, const RunGnuplot& run_gnuplot) const;

 private:
  void enclose(const std::string& opening, const Content& content, const std::string& closing);
  [[nodiscard]] std::string html(const std::map<std::string, std::string>& images) const;

  std::string title_;
  PlotSettings settings_;
  std::map<std::string, int> name_counts_;
  std::vector<std::string> contents_;
  std::vector<std::variant<std::string, Plot>> parts_;
};

}  // namespace weft
