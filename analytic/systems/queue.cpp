#include "analytic/systems/queue.hpp"

#include <algorithm>

#include "analytic/theory/queueing.hpp"

namespace weft::queue {
namespace {

Curve exact(const Parameters& parameters, const Fabric& fabric) {
  const Seconds mean = fabric.channels.front().overhead;
  const ServiceTime service{.mean = mean, .deviation = parameters.service == Service::exponential ? mean : 0};
  return [service](PerSecond rate) {
    const Seconds wait = mg1_wait(rate, service);
    return Prediction{
        .metrics = {{"wait", wait}, {"latency", wait + service.mean}},
        .details = {term("wait", wait),
                    term("service", service.mean),
                    {tables::bottleneck, "server", "utilisation", Unit::ratio, std::min(rate * service.mean, 1.0)}}};
  };
}

}  // namespace

std::vector<Model<Parameters>> models() { return {{"exact", "The Pollaczek-Khinchine formula", exact}}; }

}  // namespace weft::queue
