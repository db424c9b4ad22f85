#pragma once

#include <string>
#include <variant>
#include <vector>

#include "report/gnuplot.hpp"
#include "report/plot.hpp"
#include "report/table.hpp"

namespace weft {

/// An HTML page that needs no other file. All text is escaped on the way in.
class Page {
 public:
  explicit Page(const std::string& title, PlotSettings settings = {});

  void heading(const std::string& text, int level = 2);
  void paragraph(const std::string& text);
  void list(const std::vector<std::string>& items);
  void code(const std::string& text);
  void table(const Table& table);
  /// A table that opens on a click.
  void folded_table(const std::string& summary, const Table& table);
  /// Their names are made unique, and fit for files.
  void plots(std::vector<Plot> plots);
  void folded_code(const std::string& summary, const std::string& text);

  /// Draws the plots and writes `report.html`. If they cannot be drawn, writes it without them and then throws.
  void write(const Folder& folder, const std::vector<std::string>& formats, const RunGnuplot& run_gnuplot) const;

 private:
  [[nodiscard]] std::string html(const std::map<std::string, std::string>& images) const;

  std::string title_;
  PlotSettings settings_;
  std::map<std::string, int> name_counts_;
  std::vector<std::variant<std::string, Plot>> parts_;
};

}  // namespace weft
