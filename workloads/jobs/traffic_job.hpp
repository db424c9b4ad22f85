#pragma once

#include "workloads/ranks/program.hpp"
#include "workloads/sources.hpp"

namespace weft {

/// Endless traffic among the ranks of one job.
class TrafficApplication final : public Application {
 public:
  TrafficApplication(std::vector<NodeId> hosts, std::function<Sources(std::uint64_t seed)> make_sources)
      : Application(std::move(hosts)), make_sources_(std::move(make_sources)) {}

  bool goes_on = true;

 private:
  void begin() override;
  void is_due(Token token, const CriticalPath& path) override;
  [[nodiscard]] bool sends_flows() const override { return true; }

  std::function<Sources(std::uint64_t)> make_sources_;
  std::optional<Sources> sources_;
  Seconds due_ = 0;
};

/// It takes all hosts that its placement has room for.
[[nodiscard]] std::unique_ptr<Program> traffic_job(const network::Parameters& parameters, const Hosts& hosts);

}  // namespace weft
