#include "analytic/expression.hpp"

#include <algorithm>
#include <numbers>

#include <muParser.h>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "core/units.hpp"

namespace weft {

Expression::Expression(const std::string& text) : parser_(std::make_shared<mu::Parser>()) {
  // muParser would assign, and so change what the rest of the formula reads.
  std::string without_comparisons = text;
  for (const char* comparison : {"==", "<=", ">=", "!="})
    without_comparisons = replaced(without_comparisons, comparison, "");
  if (without_comparisons.find('=') != std::string::npos)
    refuse("the formula {} has a single =; compare with ==, <= or >=", excerpt(text));
  try {
    parser_->DefineNameChars((std::string(parser_->ValidNameChars()) + '.').c_str());
    parser_->DefineConst("inf", infinity);
    parser_->DefineConst("pi", std::numbers::pi);
    parser_->SetExpr(replaced(one_line(text), "**", "^"));
    for (const auto& [name, address] : parser_->GetUsedVar()) names_.push_back(name);
    values_ = std::make_shared<std::vector<double>>(names_.size(), 1.0);
    for (std::size_t i = 0; i < names_.size(); ++i) parser_->DefineVar(names_[i], &(*values_)[i]);
    static_cast<void>(parser_->Eval());
  } catch (const mu::Parser::exception_type& error) {
    refuse("cannot read the formula {}: {}", excerpt(text), one_line(error.GetMsg()));
  }
  if (parser_->GetNumResults() != 1)
    refuse("the formula {} has a comma outside a function; write 0.5, not 0,5", excerpt(text));
}

double Expression::operator()(const std::function<double(const std::string&)>& value_of) const {
  std::ranges::transform(names_, values_->begin(), value_of);
  return parser_->Eval();
}

}  // namespace weft
