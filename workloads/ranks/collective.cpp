// The algorithms of Thakur, Rabenseifner and Gropp, "Optimization of Collective Communication Operations in MPICH".

#include "workloads/ranks/collective.hpp"

#include <algorithm>
#include <bit>

namespace weft {

std::uint32_t Collective::doublings() const { return static_cast<std::uint32_t>(std::bit_width(ranks - 1)); }

std::uint32_t Collective::steps() const {
  const bool doubles = algorithm == Algorithm::halving_doubling || algorithm == Algorithm::binomial;
  return (kind == CollectiveKind::all_reduce ? 2 : 1) * (doubles ? doublings() : ranks - 1);
}

Collective::Step Collective::step(Rank rank, std::uint32_t number) const {
  switch (algorithm) {
    case Algorithm::ring: return shifted(rank, 1, size / ranks);
    case Algorithm::pairwise:
    case Algorithm::all_at_once: return shifted(rank, number + 1, size / ranks);
    case Algorithm::halving_doubling: return halving_or_doubling(rank, number);
    case Algorithm::binomial: break;
  }
  const Rank distance = Rank{1} << (doublings() - 1 - number);
  const Rank offset = rank % (2 * distance);
  return {offset == 0 && rank + distance < ranks ? rank + distance : no_rank,
          offset == distance ? rank - distance : no_rank, size};
}

Collective::Step Collective::halving_or_doubling(Rank rank, std::uint32_t number) const {
  // An all-gather is a reduce-scatter backwards. In both, the largest messages go to the nearest rank.
  const bool gathers = kind == CollectiveKind::all_gather || number >= doublings();
  const std::uint32_t level = gathers ? steps() - 1 - number : number;
  const Rank distance = Rank{1} << level;
  // Of the blocks, those whose distance from the rank has this as its lowest bit.
  const Rank blocks = (ranks + distance - 1) / (2 * distance);
  const Bytes part = size * blocks / ranks;
  if (std::has_single_bit(ranks)) return {rank ^ distance, rank ^ distance, part};
  return shifted(rank, gathers ? ranks - distance : distance, part);
}

double Collective::messages() const {
  return algorithm == Algorithm::binomial ? ranks - 1.0 : static_cast<double>(ranks) * steps();
}

Bytes Collective::bus_size() const {
  if (kind == CollectiveKind::broadcast) return size;
  return (kind == CollectiveKind::all_reduce ? 2 : 1) * size * (ranks - 1) / ranks;
}

}  // namespace weft
