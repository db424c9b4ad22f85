#pragma once

#include "report/table.hpp"
#include "validate/validity.hpp"

namespace weft {

/// What the results show, in plain sentences: the limit, how far each model holds, and which term is to blame.
[[nodiscard]] std::vector<std::string> findings(const Results& results);

/// "rate = 200 /s", on the x axis.
[[nodiscard]] std::string place_of(const Results& results, const PointResult* point);

/// "8 of 13 points", and what became of all the others.
[[nodiscard]] std::string tally_in_words(const Tally& tally);

/// For two ways to do the same work, the size at which the other one becomes faster. Empty if there is none.
[[nodiscard]] std::string crossover_sentence(const Results& results, const std::vector<PointCurve>& curves);

/// A note to print on a figure if its numbers are synthetic or a reconstruction. Otherwise empty.
[[nodiscard]] std::string caveat(const Results& results, const std::string& metric);

[[nodiscard]] Table validity_table(const Results& results);

/// For the results of a search: each source's limit and bottleneck.
[[nodiscard]] Table limit_table(const Results& results);

}  // namespace weft
