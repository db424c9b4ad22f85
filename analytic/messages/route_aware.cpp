#include "analytic/messages/route_aware.hpp"

#include "analytic/messages/store_and_forward_model.hpp"

namespace weft {

Curve route_aware_model(FlowGraph graph, const Carriage& carriage, Arrivals arrivals, const StoreName& store) {
  const auto [flits, flit_size, buffer_flits] = carriage;
  Curve curve = buffer_flits ? wormhole_model(std::move(graph), {flits, flit_size, *buffer_flits}, store)
                             : store_and_forward_model(std::move(graph), flit_size, store);
  return ignoring_bursts(std::move(curve), arrivals);
}

Curve ignoring_bursts(Curve curve, Arrivals arrivals) {
  return arrivals == Arrivals::bursty ? with_note(std::move(curve), "bursts are taken as Poisson arrivals") : curve;
}

Curve with_note(Curve curve, const std::string& note) {
  return [curve = std::move(curve), note](double load) {
    Prediction prediction = curve(load);
    std::string& notes = prediction.notes["latency"];
    notes += (notes.empty() ? "" : "; ") + note;
    return prediction;
  };
}

}  // namespace weft
