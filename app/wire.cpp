#include "app/wire.hpp"

#include <nlohmann/json.hpp>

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

}  // namespace

std::string encode(const Estimates& estimates) { return bytes_of(estimates); }
Estimates decode_estimates(const std::string& bytes) { return Json::from_cbor(bytes); }

std::string encode(const std::vector<Estimates>& list) { return bytes_of(list); }
std::vector<Estimates> decode_estimates_list(const std::string& bytes) { return Json::from_cbor(bytes); }

std::string encode(const std::vector<std::vector<Prediction>>& predictions) { return bytes_of(predictions); }
std::vector<std::vector<Prediction>> decode_predictions(const std::string& bytes) { return Json::from_cbor(bytes); }

}  // namespace weft
