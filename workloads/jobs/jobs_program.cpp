#include <fmt/format.h>

#include "core/job_settings.hpp"
#include "core/random.hpp"
#include "workloads/jobs/jobs_run.hpp"
#include "workloads/jobs/traffic_job.hpp"

namespace weft {
namespace {

/// The keys of the job, which shares no background and no events.
network::Parameters parameters_of(const JobSettings& job) {
  Values values = job.values;
  for (const char* key : {"events", "failures.mtbf"}) values[key] = {};
  return filled_in<network::Parameters>(values);
}

KeyErrors of_job(const JobSettings& job, KeyErrors errors, const Values& point) {
  for (KeyError& error : errors)
    if (point.contains(job.key(error.key))) error.key = job.key(error.key);
  return errors;
}

/// Jobs take their hosts in this order.
enum class Claim { named, listed, in_turn, at_random };

Claim claim_of(const WorkloadSettings& settings) {
  if (settings.is_packed() && settings.kind->names_hosts) return Claim::named;
  if (settings.is_packed() || settings.is_spread()) return Claim::in_turn;
  return settings.is_placed_at_random() ? Claim::at_random : Claim::listed;
}

class JobsProgram final : public Program {
 public:
  JobsProgram(const network::Parameters& parameters, const Hosts& hosts) : Program(parameters, hosts) {
    const std::vector<JobSettings> jobs = jobs_among(parameters.values);
    std::vector<network::Parameters> own;
    for (const JobSettings& job : jobs) {
      own.push_back(parameters_of(job));
      jobs_.push_back({job.name, job.start, !own.back().workload.has_end(), nullptr});
      settings_.push_back(own.back().workload);
    }
    Hosts left = hosts;
    left.is_taken.resize(hosts.names.size());
    for (const Claim claim : {Claim::named, Claim::listed, Claim::in_turn, Claim::at_random}) {
      for (NodeId host = 0; host < left.names.size() && claim == Claim::at_random; ++host)
        if (!left.is_taken[host]) pool_.push_back(host);
      for (std::size_t index = 0; index < jobs.size() && errors_.empty(); ++index)
        if (claim_of(settings_[index]) == claim)
          errors_ = of_job(jobs[index], place(jobs_[index], own[index], left), parameters.values);
    }
    if (!errors_.empty()) return;
    for (PlacedJob& job : jobs_) job.first_rank = std::exchange(ranks, ranks + job.program->rank_count());
    resize(settings.size_scale);
  }

  [[nodiscard]] KeyErrors errors() const override { return errors_; }

  [[nodiscard]] Totals totals() const override {
    Totals sums;
    for (const PlacedJob& job : jobs_) {
      const Totals own = job.program->totals();
      sums = {sums.messages + own.messages, sums.bytes + own.bytes, std::max(sums.largest, own.largest),
              sums.waiting + job.start + own.origin + own.waiting};
    }
    return sums;
  }

  void resize(double size) final {
    for (std::size_t index = 0; index < jobs_.size(); ++index)
      if (settings_[index].reads_file()) jobs_[index].program->resize(size * settings_[index].size_scale);
  }

  [[nodiscard]] bool has_chance() const override {
    return std::ranges::any_of(jobs_, [](const PlacedJob& job) { return job.program->has_chance(); });
  }

  [[nodiscard]] bool has_endless_traffic() const override {
    return !only_ && std::ranges::any_of(jobs_, &PlacedJob::is_endless);
  }

  [[nodiscard]] std::vector<NodeId> placement(std::uint64_t seed) const override {
    std::vector<NodeId> pool = pool_;
    Random random(seed, 1);
    std::vector<NodeId> hosts;
    for (std::size_t index = 0; index < jobs_.size(); ++index) {
      for (NodeId host : jobs_[index].program->placement(0)) {
        if (settings_[index].is_placed_at_random()) {
          std::swap(pool[random.below(pool.size())], pool.back());
          host = pool.back();
          pool.pop_back();
        }
        hosts.push_back(host);
      }
    }
    return hosts;
  }

  [[nodiscard]] std::vector<std::string> files_read() const override {
    std::vector<std::string> lines;
    for (const PlacedJob& job : jobs_) std::ranges::copy(job.program->files_read(), std::back_inserter(lines));
    return lines;
  }

  [[nodiscard]] std::string name_of(Rank rank) const override {
    const PlacedJob& job = *std::prev(std::ranges::upper_bound(jobs_, rank, {}, &PlacedJob::first_rank));
    return fmt::format("{} {}", job.name, job.program->name_of(rank - job.first_rank));
  }

  [[nodiscard]] std::vector<std::unique_ptr<Program>> jobs_alone() const override {
    std::vector<std::unique_ptr<Program>> all;
    for (std::size_t index = 0; index < jobs_.size(); ++index) {
      if (jobs_[index].is_endless) continue;
      auto alone = std::make_unique<JobsProgram>(*this);
      alone->only_ = index;
      all.push_back(std::move(alone));
    }
    return all;
  }

 private:
  /// Makes the job's program on the hosts that are left, and takes them.
  static KeyErrors place(PlacedJob& job, const network::Parameters& parameters, Hosts& left) {
    const Claim claim = claim_of(parameters.workload);
    if (claim != Claim::listed && std::ranges::count(left.is_taken, false) == 0)
      return {{"workload", "finds no host left; give the other jobs their numbers of ranks, or each job a placement"}};
    job.program = (job.is_endless ? traffic_job : parameters.workload.kind->make)(parameters, left);
    if (KeyErrors found = job.program->errors(); !found.empty()) return found;
    if (claim != Claim::named)
      for (const NodeId host : job.program->placement(0)) left.is_taken[host] = true;
    return {};
  }

  [[nodiscard]] std::unique_ptr<Application> start(std::vector<NodeId> hosts) const override {
    return run_jobs(jobs_, std::move(hosts), only_);
  }

  std::vector<PlacedJob> jobs_;
  std::vector<WorkloadSettings> settings_;  ///< By job.
  std::vector<NodeId> pool_;                ///< The hosts that are left for the jobs that are placed at random.
  std::optional<std::size_t> only_;
  KeyErrors errors_;
};

KeyErrors jobs_errors(const network::Parameters& parameters) {
  const std::vector<JobSettings> jobs = jobs_among(parameters.values);
  if (std::ranges::none_of(jobs, [](const JobSettings& job) { return parameters_of(job).workload.has_end(); }))
    return {{"workload", "needs at least one job that ends under `jobs`"}};
  for (const JobSettings& job : jobs) {
    const network::Parameters own = parameters_of(job);
    if (own.workload.has_end() && own.load)
      return {{job.key("load"), "is for a job of `workload: traffic`; beside `jobs` it adds traffic on all hosts"}};
    if (KeyErrors found = own.errors(); !found.empty()) return of_job(job, found, parameters.values);
  }
  return {};
}

const Registration<WorkloadKind> jobs_kind({
    .name = jobs_key,
    .shared_keys = {"size_scale"},
    .errors = jobs_errors,
    .add_idle_keys = [](const network::Parameters& /*parameters*/, IdleKeys& /*idle*/) {},
    .make = program_of<JobsProgram>,
});

}  // namespace
}  // namespace weft
