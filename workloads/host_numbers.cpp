#include "workloads/host_numbers.hpp"

#include <algorithm>
#include <cmath>

#include "core/errors.hpp"
#include "core/text.hpp"

namespace weft {

HostNumbers::HostNumbers(const std::vector<std::string>& names, std::size_t count)
    : example_(names.empty() ? "" : names.front()),
      count_(count),
      takes_numbers_(std::ranges::none_of(names, is_whole_number)) {
  // An exact name goes before one that differs in case.
  for (NodeId host = 0; host < names.size(); ++host) numbers_.emplace(names[host], host);
  for (NodeId host = 0; host < names.size(); ++host) numbers_.emplace(folded(names[host]), host);
  for (NodeId host = 0; host < names.size() && !takes_numbers_; ++host)
    numbers_.emplace(fmt::format("host-{}", host), host);
}

std::optional<NodeId> HostNumbers::named(std::string_view typed) const {
  if (takes_numbers_ && is_whole_number(typed)) return {};
  for (const std::string& name : {std::string(typed), folded(typed)})
    if (const auto found = numbers_.find(name); found != numbers_.end()) return found->second;
  // A name with its domain.
  if (const std::size_t dot = typed.find('.'); dot < typed.size() && !is_whole_number(typed.substr(0, dot)))
    return named(typed.substr(0, dot));
  return {};
}

std::optional<NodeId> HostNumbers::find(std::string_view typed) const {
  if (const auto host = named(typed)) return host;
  const auto number = parse_number(typed);
  if (!number || *number < 0 || *number != std::floor(*number)) return {};
  if (!takes_numbers_) return named(fmt::format("{:.0f}", *number));
  return *number < static_cast<double>(count_) ? std::optional(static_cast<NodeId>(*number)) : std::nullopt;
}

NodeId HostNumbers::number_of(std::string_view typed) const {
  if (const auto found = find(typed)) return *found;
  std::vector<std::string> forms;
  if (takes_numbers_) forms.push_back(fmt::format("a number from 0 to {}", count_ - 1));
  if (!example_.empty()) forms.push_back("a host's name, such as " + one_line(example_));
  refuse("expected {}, got {}", listed(forms), excerpt(typed));
}

}  // namespace weft
