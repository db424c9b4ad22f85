#include "workloads/jobs/traffic_job.hpp"

#include "workloads/systems/network.hpp"

namespace weft {
namespace {

class TrafficProgram final : public Program {
 public:
  TrafficProgram(const network::Parameters& parameters, const Hosts& hosts)
      : Program(parameters, hosts), parameters_(parameters) {
    ranks = static_cast<Rank>(places());
    std::vector<BytesPerSecond> bandwidths;
    for (const NodeId host : placement(0)) {
      own_hosts_.names.push_back(hosts.names[host]);
      bandwidths.push_back(hosts.bandwidth(host));
    }
    own_hosts_.bandwidth = [bandwidths](NodeId rank) { return bandwidths[rank]; };
  }

  [[nodiscard]] KeyErrors errors() const override {
    if (ranks < 2) return {{"placement", "leaves fewer than 2 hosts for its traffic"}};
    if (parameters_.traffic.pattern == Pattern::local) return {{"traffic.pattern", "`local` is not for a job"}};
    return parameters_.traffic.errors(ranks, {});
  }
  [[nodiscard]] Totals totals() const override { return {.largest = network::sizes_of(parameters_).largest()}; }
  [[nodiscard]] bool has_chance() const override { return true; }

 private:
  [[nodiscard]] std::unique_ptr<Application> start(std::vector<NodeId> hosts) const override {
    return std::make_unique<TrafficApplication>(std::move(hosts), [this](std::uint64_t seed) {
      return Sources(network::traffic(parameters_, own_hosts_), network::rate_of(parameters_, own_hosts_),
                     parameters_.message_size, seed);
    });
  }

  network::Parameters parameters_;
  Hosts own_hosts_;
};

}  // namespace

void TrafficApplication::begin() {
  sources_.emplace(make_sources_(seed));
  wake_at(due_ = sources_->time_to_next(), 0);
}

void TrafficApplication::is_due(Token /*token*/, const CriticalPath& path) {
  if (!goes_on) return;
  const Message message = sources_->next_message();
  send(message.from, message.to, message.size, 0, path);
  wake_at(due_ += sources_->time_to_next(), 0);
}

std::unique_ptr<Program> traffic_job(const network::Parameters& parameters, const Hosts& hosts) {
  return std::make_unique<TrafficProgram>(parameters, hosts);
}

}  // namespace weft
