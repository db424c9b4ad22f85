#pragma once

#include <memory>

#include "core/systems/network.hpp"
#include "workloads/ranks/application.hpp"

namespace weft {

struct CollectivePlanner;

/// A workload that ends, read and ready to be run any number of times.
class Program {
 public:
  /// Refuses a bad placement.
  Program(const network::Parameters& parameters, const Hosts& hosts);
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  virtual ~Program() = default;

  /// Why it does not fit the hosts. If it does not, nothing else may be asked.
  [[nodiscard]] virtual KeyErrors errors() const { return placement_errors("file"); }
  struct Totals {
    double messages = 0;
    Bytes bytes = 0;
    Bytes largest = 0;
    Seconds waiting = 0;  ///< At most this much of a run passes with no message under way.

    void add(Bytes size, double count = 1) {
      *this = {messages + count, bytes + count * size, std::max(largest, size), waiting};
    }
  };
  [[nodiscard]] virtual Totals totals() const = 0;
  /// This must outlive the result.
  [[nodiscard]] std::unique_ptr<Application> run_on(std::vector<NodeId> hosts) const;
  /// Sets its kind's load.
  virtual void resize(double size) { settings.size_scale = size; }
  /// Null unless it is one.
  [[nodiscard]] virtual const CollectivePlanner* collective() const { return nullptr; }
  /// For `messages.csv`.
  [[nodiscard]] virtual std::string name_of(Rank rank) const { return std::to_string(rank); }

  /// What has been made of its files, for the user to check.
  [[nodiscard]] std::vector<std::string> files_read() const;
  /// The host of each rank. Only a random placement depends on the seed.
  [[nodiscard]] std::vector<NodeId> placement(std::uint64_t seed) const;
  /// Those on which a rank may be, each once.
  [[nodiscard]] std::vector<NodeId> possible_hosts() const;

 protected:
  /// The ranks that there is room for.
  [[nodiscard]] std::size_t places() const { return listed_hosts_.empty() ? hosts_ : listed_hosts_.size(); }
  /// `key` is what sets the number of ranks.
  [[nodiscard]] KeyErrors placement_errors(const char* key) const;

  WorkloadSettings settings;
  ServerSettings servers;
  Rank ranks = 0;
  std::string remarks;  ///< On its file. Each starts with a comma or a semicolon.

 private:
  [[nodiscard]] virtual std::unique_ptr<Application> start(std::vector<NodeId> hosts) const = 0;
  [[nodiscard]] std::vector<NodeId> spread_over_servers() const;

  std::size_t hosts_;
  std::vector<NodeId> listed_hosts_;
};

/// For `WorkloadKind::make`.
template <class Made>
[[nodiscard]] std::unique_ptr<Program> program_of(const network::Parameters& parameters, const Hosts& hosts) {
  return std::make_unique<Made>(parameters, hosts);
}

}  // namespace weft
