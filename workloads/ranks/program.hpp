#pragma once

#include <memory>

#include "core/systems/network.hpp"
#include "workloads/ranks/application.hpp"

namespace weft {

struct CollectivePlanner;
struct TrainingStep;

/// A workload that ends, read and ready to be run any number of times.
class Program {
 public:
  /// Refuses a bad placement.
  Program(const network::Parameters& parameters, const Hosts& hosts);
  Program& operator=(const Program&) = delete;
  virtual ~Program() = default;

  /// Why it does not fit the hosts. If it does not, nothing else may be asked.
  [[nodiscard]] virtual KeyErrors errors() const { return placement_errors("file"); }
  /// Why it cannot have the size that it has been given.
  [[nodiscard]] virtual KeyErrors size_errors() const { return {}; }
  struct Totals {
    double messages = 0;
    Bytes bytes = 0;
    Bytes largest = 0;
    Seconds waiting = 0;  ///< At most this much of a run passes with no message under way.
    Seconds origin = 0;   ///< A run skips this time at its start.

    void add(Bytes size, double count = 1) {
      messages += count;
      bytes += count * size;
      largest = std::max(largest, size);
    }
  };
  [[nodiscard]] virtual Totals totals() const = 0;
  /// On the hosts of `placement`. This must outlive the result.
  [[nodiscard]] std::unique_ptr<Application> run(std::uint64_t seed) const { return run_on(placement(seed), seed); }
  [[nodiscard]] std::unique_ptr<Application> run_on(std::vector<NodeId> hosts, std::uint64_t seed) const;
  /// Sets its kind's load.
  virtual void resize(double size) { settings.size_scale = size; }
  /// By the metric that is this amount over the completion time.
  [[nodiscard]] virtual std::map<std::string, double> amounts() const { return {}; }
  // Each is null unless it is one.
  [[nodiscard]] virtual const CollectivePlanner* collective() const { return nullptr; }
  [[nodiscard]] virtual const TrainingStep* training_step() const { return nullptr; }
  /// Each of its jobs alone, on the hosts that it has among the others. They must not outlive this.
  [[nodiscard]] virtual std::vector<std::unique_ptr<Program>> jobs_alone() const { return {}; }
  /// Whether it differs from seed to seed.
  [[nodiscard]] virtual bool has_chance() const { return settings.is_placed_at_random(); }
  [[nodiscard]] virtual bool has_endless_traffic() const { return false; }
  [[nodiscard]] Rank rank_count() const { return ranks; }
  /// For `messages.csv`.
  [[nodiscard]] virtual std::string name_of(Rank rank) const { return std::to_string(rank); }

  /// What has been made of its files, for the user to check.
  [[nodiscard]] virtual std::vector<std::string> files_read() const;
  /// The host of each rank. Only a random placement depends on the seed.
  [[nodiscard]] virtual std::vector<NodeId> placement(std::uint64_t seed) const;
  /// Those on which a rank may be, each once.
  [[nodiscard]] std::vector<NodeId> possible_hosts() const;

 protected:
  Program(const Program&) = default;

  /// The ranks that there is room for.
  [[nodiscard]] std::size_t places() const { return listed_hosts_.empty() ? free_hosts_.size() : listed_hosts_.size(); }
  /// `key` is what sets the number of ranks.
  [[nodiscard]] KeyErrors placement_errors(const char* key) const;

  WorkloadSettings settings;
  ServerSettings servers;
  Rank ranks = 0;
  std::string remarks;  ///< On its file. Each starts with a comma or a semicolon.

 private:
  [[nodiscard]] virtual std::unique_ptr<Application> start(std::vector<NodeId> hosts) const = 0;
  [[nodiscard]] std::vector<NodeId> spread_over_servers() const;

  std::vector<NodeId> free_hosts_;
  bool has_neighbours_;  ///< Other jobs have taken some hosts.
  std::vector<NodeId> listed_hosts_;
};

/// For `WorkloadKind::make`.
template <class Made>
[[nodiscard]] std::unique_ptr<Program> program_of(const network::Parameters& parameters, const Hosts& hosts) {
  return std::make_unique<Made>(parameters, hosts);
}

}  // namespace weft
