#include "app/wire.hpp"

#include <cstring>

#include <nlohmann/json.hpp>

#include "platforms/routings/route_table.hpp"

using Json = nlohmann::json;

template <>
struct nlohmann::adl_serializer<std::optional<weft::Interval>> {
  static void to_json(Json& json, const std::optional<weft::Interval>& interval) {
    if (interval) json = {interval->value, interval->low, interval->high};
  }
  static void from_json(const Json& json, std::optional<weft::Interval>& interval) {
    if (!json.is_null()) interval = {json.at(0), json.at(1), json.at(2)};
  }
};

namespace weft {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Channel, name, group, bandwidth, delay, is_fat_pipe)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Fabric, channels, groups, nodes, zones)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Detail, table, item, quantity, unit, value)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Estimate, status, samples, interval, note)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Estimates, metrics, details)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Prediction, metrics, details, notes, refusal)

namespace {

std::string bytes_of(const Json& json) {
  std::string bytes;
  Json::to_cbor(json, bytes);
  return bytes;
}

// Route tables are too large for CBOR, and go as they lie in memory, each after its count.
template <class Items>
void put(std::string& bytes, const Items& items) {
  const std::size_t count = items.size();
  bytes.append(reinterpret_cast<const char*>(&count), sizeof count);
  bytes.append(reinterpret_cast<const char*>(items.data()), count * sizeof items[0]);
}

template <class Items>
void take(std::string_view& bytes, Items& items) {
  std::size_t count = 0;
  std::memcpy(&count, bytes.data(), sizeof count);
  items.resize(count);
  std::memcpy(items.data(), bytes.data() + sizeof count, count * sizeof items[0]);
  bytes.remove_prefix(sizeof count + count * sizeof items[0]);
}

}  // namespace

std::string encode(const Estimates& estimates) { return bytes_of(estimates); }
Estimates decode_estimates(const std::string& bytes) { return Json::from_cbor(bytes); }

std::string encode(const std::vector<Estimates>& list) { return bytes_of(list); }
std::vector<Estimates> decode_estimates_list(const std::string& bytes) { return Json::from_cbor(bytes); }

std::string encode(const std::vector<std::vector<Prediction>>& predictions) { return bytes_of(predictions); }
std::vector<std::vector<Prediction>> decode_predictions(const std::string& bytes) { return Json::from_cbor(bytes); }

std::string encode_surveyed(const Fabric& fabric) {
  const auto& table = dynamic_cast<const RouteTable&>(*fabric.routing);
  std::string bytes;
  put(bytes, bytes_of(Json::array({fabric, table.longest})));
  put(bytes, table.first_steps);
  put(bytes, table.steps);
  return bytes;
}

Fabric decode_surveyed(std::string_view bytes) {
  const auto table = std::make_shared<RouteTable>();
  std::string head;
  take(bytes, head);
  take(bytes, table->first_steps);
  take(bytes, table->steps);
  const Json json = Json::from_cbor(head);
  Fabric fabric = json.at(0);
  table->longest = json.at(1);
  table->nodes = fabric.nodes.size();
  fabric.wiring = wiring_of(*table, fabric.channels.size());
  fabric.routing = table;
  return fabric;
}

}  // namespace weft
