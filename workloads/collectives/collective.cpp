// The algorithms of Thakur, Rabenseifner and Gropp, "Optimization of Collective Communication Operations in MPICH".

#include "workloads/collectives/collective.hpp"

#include <algorithm>
#include <bit>

namespace weft {

Collective Collective::as_in_mpi(CollectiveKind kind, Rank ranks, Bytes size) {
  constexpr Bytes shortest_long_all_gather = 512 * 1024;
  Collective collective{kind, Algorithm::halving_doubling, ranks, size};
  if (collective.has_root()) collective.algorithm = Algorithm::binomial;
  if (kind == CollectiveKind::all_to_all) collective.algorithm = Algorithm::pairwise;
  if (kind == CollectiveKind::send_receive) collective.algorithm = Algorithm::all_at_once;
  if (kind == CollectiveKind::all_gather && size >= shortest_long_all_gather) collective.algorithm = Algorithm::ring;
  return collective;
}

std::uint32_t Collective::doublings() const { return static_cast<std::uint32_t>(std::bit_width(ranks - 1)); }

std::uint32_t Collective::steps() const {
  if (kind == CollectiveKind::send_receive) return 1;
  const bool doubles = algorithm == Algorithm::halving_doubling || algorithm == Algorithm::binomial;
  return (kind == CollectiveKind::all_reduce ? 2 : 1) * (doubles ? doublings() : ranks - 1);
}

Collective::Step Collective::step(Rank rank, std::uint32_t number) const {
  if (kind == CollectiveKind::send_receive) return shifted(rank, 1, size);
  if (kind == CollectiveKind::all_to_all) return shifted(rank, number + 1, size / ranks);
  if (kind == CollectiveKind::broadcast) return from_root(rank, number);
  if (kind == CollectiveKind::reduce) {
    const Step backwards = from_root(rank, doublings() - 1 - number);
    return {backwards.from, backwards.to, size};
  }
  return algorithm == Algorithm::ring ? shifted(rank, 1, size / ranks) : halving_or_doubling(rank, number);
}

Collective::Step Collective::from_root(Rank rank, std::uint32_t number) const {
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
  if (has_root() || kind == CollectiveKind::send_receive) return size;
  return (kind == CollectiveKind::all_reduce ? 2 : 1) * size * (ranks - 1) / ranks;
}

}  // namespace weft
