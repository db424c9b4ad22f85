#include "workloads/ranks/schedule.hpp"

#include <numeric>

#include "core/errors.hpp"

namespace weft {

OperationId Schedule::add(const Operation& operation, Seconds lead) {
  if (operations_.size() == most_operations) refuse("the operations pass the limit of {}", most_operations);
  operations_.push_back(operation);
  if (lead > 0) {
    leads_.resize(size());
    leads_.back() = lead;
  }
  return size() - 1;
}

void Schedule::order(OperationId first, Dependent then) {
  if (orders_.size() == 4 * most_operations) refuse("the dependencies pass the limit of {}", 4 * most_operations);
  orders_.emplace_back(first, then);
}

void Schedule::close() {
  ends_.resize(size());
  for (const auto& entry : orders_) ++ends_[entry.first];
  std::exclusive_scan(ends_.begin(), ends_.end(), ends_.begin(), 0U);
  dependents_.resize(orders_.size());
  for (const auto& [first, then] : orders_) dependents_[ends_[first]++] = then;
  orders_.clear();
}

std::string Schedule::place(OperationId id) const {
  const Operation& operation = operations_[id];
  return fmt::format("{}:{}", files[files.size() == 1 ? 0 : operation.rank].filename().string(), operation.line);
}

}  // namespace weft
