#include "sim/systems/queue.hpp"

#include "core/random.hpp"
#include "sim/stats/open_loop.hpp"

namespace weft::queue {
namespace {

enum Columns : Column { wait, service, latency, column_count };

OfferedLoad offered_load(PerSecond rate, Seconds service_time) {
  const Ratio load = rate * service_time;
  return {.births = rate,
          .busiest = "server",
          .load = Interval::around(load, 0),
          .slowest = {"the server", load, service_time},
          .filling = {"the service time", service_time}};
}

class Server : public EventSource {
 public:
  Server(const Parameters& parameters, Seconds mean_service, const RunSettings& settings)
      : parameters_(parameters),
        mean_service_(mean_service),
        random_(settings.seed),
        loop_(settings, {.columns = column_count, .headlines = {{wait}}, .ranked = {latency}},
              offered_load(parameters.rate, mean_service)) {}

  std::optional<Seconds> advance() override {
    if (loop_.done()) return {};
    for (std::size_t i = 0; i < arrivals_per_step && !loop_.done(); ++i) serve_next();
    return loop_.now();
  }

  [[nodiscard]] Estimates estimates() const {
    Estimates result = loop_.flow(0);
    result.metrics.insert({{"wait", loop_.estimate({.of = wait, .event = mean_service_})},
                           {"latency", loop_.estimate({latency})},
                           {"latency_p50", loop_.percentile(0.5)},
                           {"latency_p99", loop_.percentile(0.99)}});
    loop_.add_terms(result, {{"wait", wait}, {"service", service}});
    const Ratio busy =
        loop_.has_means() ? loop_.measurement().value({service, loop_.gap()}) : loop_.offered().load.value;
    result.details.push_back({tables::bottleneck, "server", "utilisation", Unit::ratio, std::min(1.0, busy)});
    return result;
  }

 private:
  void serve_next() {
    const Seconds gap = random_.exponential(1 / parameters_.rate);
    const MessageId customer = loop_.begin(gap);
    const auto sample = loop_.sample(customer);
    sample[wait] = std::max(0.0, work_ - gap);
    sample[service] = parameters_.service == Service::constant ? mean_service_ : random_.exponential(mean_service_);
    sample[latency] = work_ = sample[wait] + sample[service];
    loop_.end(customer, work_);
  }

  Parameters parameters_;
  Seconds mean_service_;
  Random random_;
  OpenLoop loop_;
  Seconds work_ = 0;  ///< What the server had left to do just after the last arrival.
};

}  // namespace

Estimates simulate(const Parameters& parameters, const Fabric& fabric, const RunSettings& settings, Engine& engine) {
  Server server(parameters, fabric.channels.front().overhead, settings);
  engine.run(server);
  return server.estimates();
}

}  // namespace weft::queue
