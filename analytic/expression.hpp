#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace mu {
class Parser;
}

namespace weft {

/// Arithmetic over named values, as muParser reads it. `inf` and `pi` are known.
class Expression {
 public:
  /// Refuses bad syntax.
  explicit Expression(const std::string& text);

  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  [[nodiscard]] double operator()(const std::function<double(const std::string&)>& value_of) const;

 private:
  std::vector<std::string> names_;
  std::shared_ptr<mu::Parser> parser_;
  std::shared_ptr<std::vector<double>> values_;
};

}  // namespace weft
