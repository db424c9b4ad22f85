#include "workloads/collectives/nccl.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace weft {
namespace {

constexpr Seconds microsecond = 1e-6;
constexpr Bytes kibibyte = 1024;
constexpr Ratio tree_over_ring = 0.92;

struct ProtocolCosts {
  Ratio payload;
  double start, inside, between;  // In microseconds.
};
// By protocol.
constexpr std::array<ProtocolCosts, 4> of_ring{
    {{1, 0, 0, 0}, {0.5, 6.6, 0.6, 2.7}, {0.92, 14, 1.9, 4}, {1, 8.4, 3.4, 14}}};
constexpr std::array<ProtocolCosts, 4> of_tree{
    {{1, 0, 0, 0}, {1 / 3.8, 6.6, 0.6, 5}, {0.92, 14, 1.25, 8.5}, {1, 8.4, 4, 14}}};
constexpr ProtocolCosts of_switch{1, 0, 25, 20.9};

/// NCCL's tables by generation of GPU and by size are each taken as one typical figure.
class Estimator {
 public:
  Estimator(const Collective& collective, Footprint footprint, const NominalMachine& machine)
      : collective_(collective), footprint_(footprint), machine_(machine) {}

  [[nodiscard]] Seconds time_of(Method method) const {
    const Overheads costs = method.overheads();
    const double levels = std::floor(std::log2(footprint_.servers));
    const Bytes size = collective_.size;
    if (method.algorithm == Algorithm::in_network)
      return costs.inside + 2 * levels * costs.between +
             std::max(size * (1 + 1.0 / footprint_.gpus) / (0.85 * machine_.server), 2 * size / nics_under_tree());
    if (method.algorithm == Algorithm::tree) {
      const Ratio filled = size >= 4 * kibibyte && size < 128 * kibibyte * kibibyte ? 0.65 : 1;
      return costs.start + 2 * ((footprint_.gpus - 1) * costs.inside + levels * costs.between) +
             2 * size / (filled * payload_rate(method, std::min(machine_.server * 2 / 3, nics_under_tree())));
    }
    const Seconds sending = collective_.bus_size() / payload_rate(method, std::min(machine_.server, nics()));
    if (method.algorithm == Algorithm::ring) return ring_latency(method.protocol, costs) + sending;
    return costs.start + (is_one_server() ? costs.inside : costs.between) + sending;
  }

 private:
  [[nodiscard]] bool is_one_server() const { return footprint_.servers == 1; }
  [[nodiscard]] BytesPerSecond nics() const { return is_one_server() ? infinity : footprint_.nics * machine_.nic; }
  [[nodiscard]] BytesPerSecond nics_under_tree() const { return nics() * (footprint_.servers == 2 ? 2 : 1); }

  [[nodiscard]] BytesPerSecond payload_rate(Method method, BytesPerSecond bandwidth) const {
    const BytesPerSecond most_under_ll = is_one_server() ? 0.3 * machine_.server : 20e9;
    return std::min(bandwidth * method.overheads().payload, method.protocol == Protocol::ll ? most_under_ll : infinity);
  }

  [[nodiscard]] Seconds ring_latency(Protocol protocol, const Overheads& costs) const {
    const bool is_all_reduce = collective_.kind == CollectiveKind::all_reduce;
    const Seconds inside = is_one_server() ? costs.inside : std::max(costs.inside, microsecond);
    const Seconds lap = (collective_.ranks - footprint_.servers) * inside + (footprint_.servers - 1) * costs.between;
    const double plateau = is_all_reduce && protocol == Protocol::simple && !is_one_server() ? 1.4 : 1;
    return plateau * (costs.start + (is_all_reduce ? 2 : 1) * lap);
  }

  Collective collective_;
  Footprint footprint_;
  NominalMachine machine_;
};

std::vector<Algorithm> candidates_for(const Collective& collective, bool may_reduce_in_switch) {
  if (collective.algorithm != Algorithm::nccl) return {collective.algorithm};
  if (collective.kind == CollectiveKind::all_to_all || collective.kind == CollectiveKind::send_receive)
    return {Algorithm::all_at_once};
  if (collective.kind != CollectiveKind::all_reduce) return {Algorithm::ring};
  if (may_reduce_in_switch) return {Algorithm::ring, Algorithm::tree, Algorithm::in_network};
  return {Algorithm::ring, Algorithm::tree};
}

}  // namespace

Overheads Method::overheads() const {
  const bool is_tree = algorithm == Algorithm::tree;
  const ProtocolCosts costs = algorithm == Algorithm::in_network && protocol != Protocol::none
                                  ? of_switch
                                  : (is_tree ? of_tree : of_ring).at(static_cast<std::size_t>(protocol));
  return {costs.payload * (is_tree ? tree_over_ring : 1), costs.start * microsecond, costs.inside * microsecond,
          costs.between * microsecond};
}

Method chosen_by_nccl(const Collective& collective, std::optional<Protocol> protocol, Footprint footprint,
                      const NominalMachine& machine) {
  std::vector<Method> methods;
  for (const Algorithm algorithm : candidates_for(collective, machine.reduces && footprint.gpus > 2))
    for (const Protocol each :
         protocol ? std::vector{*protocol} : std::vector{Protocol::simple, Protocol::ll128, Protocol::ll})
      if (algorithm != Algorithm::in_network || each == Protocol::simple || each == Protocol::none)
        methods.push_back({algorithm, each});
  const Estimator estimator(collective, footprint, machine);
  return std::ranges::min(methods, {}, [&](Method method) { return estimator.time_of(method); });
}

std::uint32_t chunks_of(Bytes size, double depth) {
  constexpr double most_chunks = 1e6;
  Bytes chunk = 512 * kibibyte;
  // The chunk is halved for as long as there are fewer than this many for each hop.
  for (const double per_hop : {8, 8, 4, 1}) {
    if (size / chunk >= per_hop * depth) break;
    chunk /= 2;
  }
  return static_cast<std::uint32_t>(std::clamp(std::ceil(size / chunk), 1.0, most_chunks));
}

}  // namespace weft
