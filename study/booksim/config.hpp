#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/files.hpp"

namespace weft {

/// A BookSim 2 configuration: `key = value;`, with `//` comments. It notes which settings have been asked for.
class BooksimConfig {
 public:
  /// Each of `overrides` is `KEY=VALUE`. The last setting of a key holds.
  BooksimConfig(const Path& file, const std::vector<std::string>& overrides);

  // Each gives `usual` for a key that is not set, and notes a fault for a value of another kind.
  std::string word(const std::string& key, const std::string& usual);
  double number(const std::string& key, double usual);
  int whole(const std::string& key, int usual, int least = 0);

  /// Notes that the key's value cannot be honoured.
  void reject(const std::string& key, const std::string& reason);
  /// Rejects any value but this.
  void require(const std::string& key, const std::string& value, const std::string& reason = "");
  /// For keys that cannot change the result, as a regular expression.
  void ignore(const std::string& pattern);

  /// Refuses the errors noted so far, and every setting that nothing has asked for.
  void finish();

 private:
  struct Setting {
    std::string value;
    std::string place;
    bool is_used = false;
  };

  void set(std::string_view statement, const std::string& place);

  std::string file_;
  std::map<std::string, Setting> settings_;
  std::vector<std::string> errors_;
};

}  // namespace weft
