#pragma once

#include "report/table.hpp"
#include "validate/validity.hpp"

namespace weft {

/// What the results show, in plain sentences: the limit, how far each model holds, and which term is to blame.
[[nodiscard]] std::vector<std::string> findings(const Results& results);

/// Those of one curve.
[[nodiscard]] std::vector<std::string> findings(const Results& results, const PointCurve& curve);

/// "73% of the gap is in the terms a and b: 5 µs against a simulated 2 µs". Empty unless the terms add up to the
/// metric.
[[nodiscard]] std::string blamed_terms(const Results& results, const PointResult& point, const std::string& model,
                                       const std::string& metric);

/// "8 of 13 points", and what became of all the others.
[[nodiscard]] std::string tally_in_words(const Tally& tally);

/// A note to print on a figure if its numbers are synthetic or a reconstruction. Otherwise empty.
[[nodiscard]] std::string caveat(const Results& results, const std::string& metric);

[[nodiscard]] Table validity_table(const Results& results);

/// For the results of a search: each source's limit and bottleneck.
[[nodiscard]] Table limit_table(const Results& results);

}  // namespace weft
