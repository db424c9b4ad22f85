#include "study/encoding.hpp"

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

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Channel, name, group, bandwidth, delay, is_fat_pipe, beside)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Fabric, channels, groups, nodes, zones, lacks_routes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Detail, table, item, quantity, unit, value)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Estimate, status, samples, interval, note, is_tentative, is_counted)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Estimates, metrics, details)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Band, low, high)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Prediction, metrics, details, notes, refusal, bands)

namespace {

std::string cbor_of(const Json& json) {
  std::string bytes;
  Json::to_cbor(json, bytes);
  return bytes;
}

// Route tables are too large for CBOR, so each array is sent as its length and then its raw bytes.
template <class Items>
void append_array(std::string& bytes, const Items& items) {
  const std::size_t count = items.size();
  bytes.append(reinterpret_cast<const char*>(&count), sizeof count);
  bytes.append(reinterpret_cast<const char*>(items.data()), count * sizeof items[0]);
}

template <class Items>
void take_array(std::string_view& bytes, Items& items) {
  std::size_t count = 0;
  std::memcpy(&count, bytes.data(), sizeof count);
  items.resize(count);
  std::memcpy(items.data(), bytes.data() + sizeof count, count * sizeof items[0]);
  bytes.remove_prefix(sizeof count + count * sizeof items[0]);
}

}  // namespace

std::string encode(const Estimates& estimates) { return cbor_of(estimates); }
Estimates decode_estimates(const std::string& bytes) { return Json::from_cbor(bytes); }

std::string encode(const std::vector<Estimates>& list) { return cbor_of(list); }
std::vector<Estimates> decode_estimates_list(const std::string& bytes) { return Json::from_cbor(bytes); }

std::string encode(const std::vector<std::vector<Prediction>>& predictions) { return cbor_of(predictions); }
std::vector<std::vector<Prediction>> decode_predictions(const std::string& bytes) { return Json::from_cbor(bytes); }

std::string encode_surveyed(const Fabric& fabric) {
  const auto& table = dynamic_cast<const RouteTable&>(*fabric.routing);
  std::string bytes;
  append_array(bytes, cbor_of(Json::array({fabric, table.longest})));
  append_array(bytes, table.first_steps);
  append_array(bytes, table.steps);
  return bytes;
}

Fabric decode_surveyed(std::string_view bytes) {
  const auto table = std::make_shared<RouteTable>();
  std::string head;
  take_array(bytes, head);
  take_array(bytes, table->first_steps);
  take_array(bytes, table->steps);
  const Json json = Json::from_cbor(head);
  Fabric fabric = json.at(0);
  table->longest = json.at(1);
  table->nodes = fabric.nodes.size();
  fabric.wiring = wiring_of(*table, fabric.channels.size());
  fabric.routing = table;
  return fabric;
}

}  // namespace weft
