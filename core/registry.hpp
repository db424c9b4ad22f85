#pragma once

#include <algorithm>
#include <functional>
#include <string>
#include <vector>

#include "core/parameter.hpp"

namespace weft {

/// The kinds of one part, by name. A `Kind` has a `name`.
template <class Kind>
[[nodiscard]] std::vector<Kind>& registered() {
  static std::vector<Kind> kinds;
  return kinds;
}

/// One of these at the end of a kind's file adds it, before `main` starts.
template <class Kind>
struct Registration {
  explicit Registration(Kind kind) {
    std::vector<Kind>& kinds = registered<Kind>();
    const auto place = std::ranges::lower_bound(kinds, kind.name, {}, &Kind::name);
    kinds.insert(place, std::move(kind));
  }
};

/// Null if there is none.
template <class Kind>
[[nodiscard]] const Kind* kind_named(std::string_view name) {
  const auto found = std::ranges::find(registered<Kind>(), name, &Kind::name);
  return found == registered<Kind>().end() ? nullptr : &*found;
}

template <class Kind, class Test>
[[nodiscard]] std::vector<std::string> names_of_kinds(const Test& test) {
  std::vector<std::string> names;
  for (const Kind& kind : registered<Kind>())
    if (std::invoke(test, kind)) names.push_back(kind.name);
  return names;
}

// The next two are for a `Kind` that also has `own_keys`, `shared_keys`, and the `key` by which it is chosen.

/// A key that has an effect only under the kinds that list it.
template <class Kind>
[[nodiscard]] Parameter shared_among(Parameter parameter) {
  parameter.only_under = names_of_kinds<Kind>([&](const Kind& kind) {
    return std::ranges::count(kind.shared_keys, parameter.key) > 0 ||
           std::ranges::count(kind.own_keys, parameter.key, &Parameter::key) > 0;
  });
  parameter.only_under.insert(parameter.only_under.begin(), Kind::key);
  return parameter;
}

/// Declares that key and each kind's own, and returns the kind that is chosen. Null if none is.
template <class Kind>
const Kind* choose(ParameterReader& read, Parameter choice) {
  // All kinds have registered by now, and this is called for every point.
  static const Declarations own_keys = [] {
    Declarations keys;
    for (const Kind& kind : registered<Kind>())
      for (const Parameter& key : kind.own_keys) keys.push_back(shared_among<Kind>(key));
    return keys;
  }();
  choice.key = Kind::key;
  choice.choices = names_of_kinds<Kind>([](const Kind&) { return true; });
  const auto chosen = read.optional_choice<std::size_t>(std::move(choice));
  read.declare(own_keys);
  return chosen ? &registered<Kind>()[*chosen] : nullptr;
}

}  // namespace weft
