#pragma once

#include <memory>
#include <variant>

#include "workloads/ranks/collective.hpp"
#include "workloads/ranks/message_list.hpp"
#include "workloads/ranks/schedule.hpp"

namespace weft {

/// A workload that ends, read and ready to be run any number of times.
class Program {
 public:
  /// Refuses a bad file. `names` are those of the hosts.
  Program(const WorkloadSettings& settings, const std::vector<std::string>& names);

  /// Why it does not fit the hosts. If it does not, nothing else may be asked.
  [[nodiscard]] Objections misfits() const;

  [[nodiscard]] Rank ranks() const { return ranks_; }
  /// Its number, or the name of its host if the file goes by those.
  [[nodiscard]] std::string name_of(Rank rank) const {
    return rank_names_.empty() ? std::to_string(rank) : rank_names_[rank];
  }
  /// Null unless it is one.
  [[nodiscard]] const Collective* collective() const { return std::get_if<Collective>(&work_); }
  struct Totals {
    double messages = 0;
    Bytes bytes = 0;
    Bytes largest = 0;
    Seconds waiting = 0;  ///< All ranks' computing, or the time from the first message of a list to its last.
  };
  [[nodiscard]] Totals totals() const;
  /// What has been made of its files, for the user to check.
  [[nodiscard]] std::vector<std::string> files_read() const;

  /// The host of each rank. Only a random placement depends on the seed.
  [[nodiscard]] std::vector<NodeId> placement(std::uint64_t seed) const;
  /// Those on which a rank may be, each once.
  [[nodiscard]] std::vector<NodeId> possible_hosts() const;
  /// Sets `collective.size`, or for a file `size_scale`.
  void resize(double size);
  /// This must outlive the result.
  [[nodiscard]] std::unique_ptr<Application> start(std::vector<NodeId> hosts) const;

 private:
  [[nodiscard]] std::string summary() const;

  WorkloadSettings settings_;
  std::size_t hosts_;
  std::vector<NodeId> listed_hosts_;
  std::variant<Collective, Schedule, MessageList> work_;
  Rank ranks_ = 0;
  std::vector<std::string> rank_names_;
};

}  // namespace weft
