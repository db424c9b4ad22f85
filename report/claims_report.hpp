#pragma once

#include "report/html/page.hpp"
#include "validate/claim.hpp"

namespace weft {

/// The papers' claims with their verdicts, in four forms: for the terminal, the manual, a CSV file and a page.
class ClaimsReport {
 public:
  ClaimsReport();

  /// Judges one paper's claims by the results of its experiments.
  void add_claims(const std::string& author, const std::string& about, const Description& system,
                  const std::vector<Claim>& claims, const std::map<std::string, Results>& experiments);

  /// Adds a plot to the page for each of `figures`, which name metrics or tables of details. `prefix` starts the names
  /// of their files.
  void add_figures(const std::string& caption, const std::string& prefix, const Results& results,
                   const std::vector<std::string>& figures);

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] const std::string& markdown() const { return markdown_; }
  [[nodiscard]] const std::string& csv() const { return csv_; }
  [[nodiscard]] Page& page() { return page_; }

 private:
  Page page_;
  std::string text_;
  std::string markdown_;
  std::string csv_;
};

}  // namespace weft
