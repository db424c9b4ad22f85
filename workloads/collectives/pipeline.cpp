#include "workloads/collectives/pipeline.hpp"

#include <bit>
#include <cmath>
#include <ranges>
#include <utility>

namespace weft {
namespace {

using Stage = Pipeline::Stage;

struct Branch {
  std::size_t parent;
  std::size_t child;
};

/// Hangs the `count` numbers after `before` under `parent`, in order, as a binary tree whose leaves are the odd ones.
void add_subtree(std::vector<Branch>& branches, std::size_t parent, std::size_t before, std::size_t count) {
  if (count == 0) return;
  const std::size_t step = std::bit_floor(count);
  branches.push_back({parent, before + step});
  add_subtree(branches, before + step, before, step - 1);
  add_subtree(branches, before + step, before + step, count - step);
}

class PipelineBuilder {
 public:
  PipelineBuilder(const CollectivePlan& plan, const std::vector<NodeId>& hosts) : plan_(&plan), hosts_(&hosts) {}

  Pipeline build() {
    for (Rank first = 0; first < hosts_->size(); first += collective_.ranks) {
      if (collective_.algorithm == Algorithm::all_at_once) {
        add_exchange(first);
        continue;
      }
      const std::vector<Team> teams =
          teams_of(std::span(*hosts_).subspan(first, collective_.ranks), first, plan_->servers);
      if (collective_.algorithm == Algorithm::ring)
        add_ring(teams);
      else
        add_trees(teams);
    }
    return std::move(pipeline_);
  }

 private:
  Stage new_stage() { return pipeline_.stages++; }

  void add(Rank from, Rank to, Rail rail, Stage source, Stage target, Bytes payload, Seconds overhead) {
    pipeline_.streams.push_back({from, to, rail, source, target, payload / overheads_.payload, overhead});
  }

  void add_exchange(Rank first) {
    const Stage source = new_stage();
    const Stage target = new_stage();
    for (std::uint32_t number = 0; number < collective_.steps(); ++number)
      for (Rank rank = 0; rank < collective_.ranks; ++rank) {
        const Collective::Step step = collective_.step(rank, number);
        const NodeId from = (*hosts_)[first + rank];
        const NodeId to = (*hosts_)[first + step.to];
        const bool is_inside = plan_->servers.server_of(from) == plan_->servers.server_of(to);
        add(first + rank, first + step.to, plan_->rail_between(from, to), source, target,
            step.size * (plan_->weight ? plan_->weight(rank, step.to) : 1),
            is_inside ? overheads_.inside : overheads_.between);
      }
  }

  /// The rings of all NICs visit the ranks in one order, and so share a stream inside a server. With a root, they are
  /// chains.
  void add_ring(const std::vector<Team>& teams) {
    const Stage first = pipeline_.stages;
    const Bytes size = collective_.bus_size();
    for (const Team& team : teams) {
      for (std::size_t i = 1; i < team.ranks.size(); ++i) {
        const Stage source = new_stage();
        add(team.ranks[i - 1], team.ranks[i], own_nic, source, source + 1, size, overheads_.inside);
      }
      const Stage source = new_stage();
      const bool is_last = &team == &teams.back();
      if (is_last && collective_.has_root()) break;
      const Rank next = (is_last ? teams.front() : (&team)[1]).ranks.front();
      const Stage target = is_last ? first : source + 1;
      if (teams.size() == 1)
        add(team.ranks.back(), next, own_nic, source, target, size, overheads_.inside);
      else
        for (const Team::Nic& nic : team.nics)
          add(team.ranks.back(), next, nic.rail, source, target, size / static_cast<double>(team.nics.size()),
              overheads_.between);
    }
    pipeline_.ring_size = collective_.has_root() ? 0 : collective_.ranks;
    pipeline_.chunks =
        collective_.has_root() ? chunks_of(size / plan_->footprint.nics, collective_.ranks) : collective_.steps();
  }

  /// The second tree is the first's mirror image, or among an odd number of servers the first moved on by one. So its
  /// leaves are the other's inner nodes.
  void add_trees(const std::vector<Team>& teams) {
    std::vector<Branch> branches;
    add_subtree(branches, 0, 0, teams.size() - 1);
    for (const bool is_second : {false, true}) {
      const auto team = [&](std::size_t place) -> const Team& {
        const std::size_t other = teams.size() % 2 == 0 ? teams.size() - 1 - place : (place + 1) % teams.size();
        return teams[is_second ? other : place];
      };
      std::vector<Stage> sums;
      for (std::size_t place = 0; place < teams.size(); ++place)
        sums.push_back(through_server(team(place), new_stage(), true));
      for (const auto& [parent, child] : branches | std::views::reverse)
        join(team(child), team(parent), sums[child], sums[parent]);
      std::vector<Stage> results(teams.size(), sums.front());
      for (const auto& [parent, child] : branches)
        join(team(parent), team(child), results[parent], results[child] = new_stage());
      for (std::size_t place = 0; place < teams.size(); ++place) through_server(team(place), results[place], false);
    }
    const Footprint footprint = plan_->footprint;
    const double inside = collective_.algorithm == Algorithm::tree ? footprint.gpus - 1 : 1;
    pipeline_.chunks = chunks_of(half_ / footprint.nics, inside + std::ceil(std::log2(footprint.servers)));
  }

  /// Adds one tree's way to the NICs, or back from them, and returns the stage at its end.
  Stage through_server(const Team& team, Stage stage, bool is_reducing) {
    const std::size_t count = team.ranks.size();
    const Ratio own_part = 1 / static_cast<double>(count);
    if (collective_.algorithm == Algorithm::in_network && count > 1) {
      // Each way, a GPU's link carries the vector and the GPU's own part of it. Half of that is put into each phase.
      const Bytes size = half_ * (1 + own_part) / 2 / plan_->servers.reduce_efficiency;
      const Stage target = new_stage();
      for (std::size_t i = 0; i < count; ++i)
        add(team.ranks[i], team.ranks[(i + 1) % count], own_nic, stage, target, size, overheads_.inside / 2);
      return target;
    }
    // Each NIC's chain starts at another GPU, and so leaves out another link.
    for (std::size_t i = 1; i < count; ++i) {
      const Stage source = std::exchange(stage, new_stage());
      add(team.ranks[is_reducing ? count - i : i - 1], team.ranks[is_reducing ? count - i - 1 : i], own_nic, source,
          stage, half_ * (1 - own_part), overheads_.inside);
    }
    return stage;
  }

  void join(const Team& from, const Team& to, Stage source, Stage target) {
    for (const Team::Nic& nic : from.nics) {
      const auto across = std::ranges::find(to.nics, nic.rail, &Team::Nic::rail);
      add(nic.owner, across != to.nics.end() ? across->owner : to.ranks.front(), nic.rail, source, target,
          half_ / static_cast<double>(from.nics.size()), overheads_.between);
    }
  }

  const CollectivePlan* plan_;
  const std::vector<NodeId>* hosts_;
  Collective collective_ = plan_->collective;
  Overheads overheads_ = plan_->overheads;
  Bytes half_ = collective_.size / 2;
  Pipeline pipeline_;
};

}  // namespace

Pipeline pipeline_of(const CollectivePlan& plan, const std::vector<NodeId>& hosts) {
  return PipelineBuilder(plan, hosts).build();
}

}  // namespace weft
