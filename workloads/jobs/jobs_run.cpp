#include "workloads/jobs/jobs_run.hpp"

#include <numeric>

#include <fmt/format.h>

#include "core/mixed.hpp"
#include "core/text.hpp"
#include "workloads/jobs/traffic_job.hpp"

namespace weft {
namespace {

class JobsRun final : public Application {
 public:
  JobsRun(const std::vector<PlacedJob>& jobs, std::vector<NodeId> hosts, std::optional<std::size_t> only)
      : Application(std::move(hosts)), jobs_(&jobs), only_(only), times_(jobs.size()) {}

  [[nodiscard]] std::string deadlock() const override { return deadlock_; }

  [[nodiscard]] std::string unfinished_parts() const override {
    std::vector<std::string> names;
    for (std::size_t index = 0; index < jobs_->size(); ++index)
      if (is_awaited(index)) names.push_back(excerpt((*jobs_)[index].name));
    if (names.empty()) return "";
    return fmt::format("the job{} {} {} not finish", names.size() == 1 ? "" : "s", listed(names, "and"),
                       names.size() == 1 ? "does" : "do");
  }

  [[nodiscard]] std::vector<Detail> measures() const override {
    std::vector<Detail> rows;
    for (std::size_t index = 0; index < jobs_->size(); ++index)
      if (const std::optional<Seconds> time = times_[index])
        rows.push_back({tables::jobs, (*jobs_)[index].name, "completion_time", Unit::seconds, *time});
    if (unfinished_parts().empty()) std::ranges::copy(Application::measures(), std::back_inserter(rows));
    return rows;
  }

 private:
  [[nodiscard]] bool takes_part(std::size_t index) const { return only_.value_or(index) == index; }
  [[nodiscard]] bool is_awaited(std::size_t index) const {
    return takes_part(index) && !(*jobs_)[index].is_endless && !times_[index];
  }

  void begin() override {
    for (std::size_t index = 0; index < jobs_->size(); ++index) {
      if (takes_part(index)) wake_at((*jobs_)[index].start, index);
      running_ += is_awaited(index) ? 1U : 0U;
    }
  }

  void is_due(Token index, const CriticalPath& path) override {
    if (running_ == 0) return;
    const PlacedJob& job = (*jobs_)[index];
    std::vector<Rank> ranks(job.program->rank_count());
    std::iota(ranks.begin(), ranks.end(), job.first_rank);
    auto part = job.program->run_on(hosts_of(ranks), mixed(seed, index));
    part->owner = index + 1;
    if (job.is_endless) endless_.push_back(&dynamic_cast<TrafficApplication&>(*part));
    start_part(std::move(part), std::move(ranks), index, path);
  }

  void has_ended(Token index, const Application& part, const CriticalPath& /*path*/) override {
    const PlacedJob& job = (*jobs_)[index];
    if (job.is_endless) return;
    if (part.deadlock().empty())
      times_[index] = part.completion_time();
    else
      deadlock_ = fmt::format("in the job {}, {}", excerpt(job.name), part.deadlock());
    if (--running_ > 0) return;
    stop_clock();
    for (TrafficApplication* traffic : endless_) traffic->goes_on = false;
  }

  const std::vector<PlacedJob>* jobs_;
  std::optional<std::size_t> only_;
  std::vector<std::optional<Seconds>> times_;  ///< By job, from its start.
  std::size_t running_ = 0;                    ///< Of those that have an end.
  std::vector<TrafficApplication*> endless_;
  std::string deadlock_;
};

}  // namespace

std::unique_ptr<Application> run_jobs(const std::vector<PlacedJob>& jobs, std::vector<NodeId> hosts,
                                      std::optional<std::size_t> only) {
  return std::make_unique<JobsRun>(jobs, std::move(hosts), only);
}

}  // namespace weft
