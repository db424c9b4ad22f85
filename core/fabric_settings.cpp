#include "core/fabric_settings.hpp"

#include "core/job_settings.hpp"
#include "core/text.hpp"

namespace weft {
namespace {

constexpr std::string_view fabric_prefix = "fabric.";

std::string in_fabric(const std::string& key) { return std::string(fabric_prefix) + key; }

bool describes_fabric(const Parameter& parameter) {
  return !is_key_of_workload(parameter) && !parameter.key.starts_with("server") &&
         !parameter.key.starts_with("list_") &&
         !is_one_of(parameter.key, {"platform", "hosts", "topology.planes", "events", "trace_unit", "failures.mtbf",
                                    "failures.repair", "reroute_time"});
}

const Declarations& fabric_keys() {
  static const Declarations keys = [] {
    Declarations own = declarations_of<network::Parameters>();
    std::erase_if(own, std::not_fn(describes_fabric));
    for (Parameter& key : own) {
      key.is_borrowed = key.key != TopologyKind::key;
      if (!key.is_borrowed)
        key.help =
            "A topology in place of the fibres. All of `network`'s keys for the topology, its links, the "
            "routing and the switching go under `fabric`";
    }
    return in_group(std::string(fabric_prefix), std::move(own));
  }();
  return keys;
}

}  // namespace

FabricSettings FabricSettings::declare(ParameterReader& read) {
  const Values& given = read.given();
  if (given.empty()) read.declare(fabric_keys());
  const auto kind = given.find(kind_key);
  const bool has_topology = kind != given.end() && kind->second != Value{};
  static const Values usual = defaults_of(fabric_keys());
  Values own;
  for (auto entry = given.lower_bound(fabric_prefix); entry != given.end() && entry->first.starts_with(fabric_prefix);
       ++entry) {
    if (has_topology)
      own[entry->first.substr(fabric_prefix.size())] = entry->second;
    else if (entry->second != usual.at(entry->first))
      return {{}, entry->first};
  }
  if (!has_topology) return {};
  return {filled_in<network::Parameters>(own), ""};
}

KeyErrors FabricSettings::as_own(KeyErrors errors) {
  for (KeyError& error : errors) error.key = in_fabric(error.key);
  return errors;
}

Values FabricSettings::as_own(const Values& values) {
  Values own;
  for (const auto& [key, value] : values)
    if (find_parameter(fabric_keys(), in_fabric(key)) != nullptr) own[in_fabric(key)] = value;
  return own;
}

void FabricSettings::add_idle_keys(IdleKeys& idle) const {
  if (!network) return;
  for (const auto& [key, condition] : network::idle_keys(*network).conditions)
    idle.conditions.emplace(in_fabric(key), condition);
}

}  // namespace weft
