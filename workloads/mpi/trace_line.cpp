#include "workloads/mpi/trace_line.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "core/errors.hpp"
#include "workloads/mpi/open_requests.hpp"

namespace weft {
namespace {

using CallKind = CollectiveCall::Kind;
using Counts = std::vector<double>;

/// The tags of collectives are below it.
constexpr std::int64_t simgrids_any_tag = -444;

/// By SimGrid's numbers for MPI's types, from MPI_DOUBLE to MPI_COUNT.
constexpr auto type_sizes = std::to_array<Bytes>(
    {8, 4,  1,  2, 8, 4, 1,  8,  1, 1, 2, 4,  8, 8,  16, 4, 1, 1, 2, 4,  8,  1, 2, 4,  8,  8, 16, 32, 8, 8,
     8, 16, 16, 8, 8, 8, 16, 16, 4, 4, 8, 16, 8, 16, 16, 4, 2, 4, 8, 16, 32, 1, 8, 16, 32, 0, 0,  1,  8, 8});

/// Reads the two types that end a line.
CollectiveCall with_types(TraceLine& line, CollectiveCall call) {
  const TraceLine::Type type = line.type();
  line.type();
  for (double& count : call.sent) count = type.times(count);
  return call;
}

CollectiveCall broadcast(TraceLine& line, Rank /*own*/) {
  const double count = line.count();
  return with_types(line, {CallKind::broadcast, {count}, {}, line.root()});
}

template <CallKind Kind>
CollectiveCall reduction(TraceLine& line, Rank /*own*/) {
  const double count = line.count();
  line.flops = line.amount("flops");
  return with_types(line, {Kind, {count}, {count}, Kind == CallKind::reduce ? line.root() : 0});
}

/// A count to send and one to receive, of which the second is left out if it is 0.
template <CallKind Kind>
CollectiveCall even_exchange(TraceLine& line, Rank /*own*/) {
  constexpr bool has_root = Kind == CallKind::gather || Kind == CallKind::scatter;
  const bool lacks_second = line.left() == (has_root ? 4 : 3);
  const double sent = line.count();
  const double received = lacks_second ? 0 : line.count();
  if (has_root) return with_types(line, {Kind, {sent}, {received}, line.root()});
  // MPI_IN_PLACE sends as much as it receives.
  const TraceLine::Type send_type = line.type();
  const TraceLine::Type receive_type = line.type();
  return {Kind, {sent > 0 ? send_type.times(sent) : receive_type.times(received)}};
}

CollectiveCall all_gather_varied(TraceLine& line, Rank own) {
  const double sent = line.count();
  const Counts received = line.counts();
  if (sent > 0 && received[own] == 0)
    refuse("the counts show that this collective ran among fewer ranks than all; {}", use_the_recorder);
  const TraceLine::Type send_type = line.type();
  const TraceLine::Type receive_type = line.type();
  return {CallKind::all_to_all, {sent > 0 ? send_type.times(sent) : receive_type.times(received[own])}, received};
}

CollectiveCall all_to_all_varied(TraceLine& line, Rank /*own*/) {
  line.count();
  const Counts sent = line.counts();
  line.count();
  return with_types(line, {CallKind::all_to_all, sent, line.counts()});
}

CollectiveCall reduce_scatter(TraceLine& line, Rank own) {
  // For MPI_Reduce_scatter_block, SimGrid writes as many zeros as the count.
  TraceLine block = line;
  double count = 0;
  while (block.left() > 1 && block.skip("0")) ++count;
  if (block.left() == 1) {
    line = block;
    return {CallKind::all_to_all, {line.type().times(count)}};
  }
  const Counts counts = line.counts();
  line.flops = line.amount("flops");
  return with_types(line, {CallKind::all_to_all, counts, {counts[own]}});
}

CollectiveCall gather_varied(TraceLine& line, Rank /*own*/) {
  return with_types(line, {CallKind::gather, {line.count()}, line.counts(), line.root()});
}

CollectiveCall scatter_varied(TraceLine& line, Rank /*own*/) {
  return with_types(line, {CallKind::scatter, line.counts(), {line.count()}, line.root()});
}

}  // namespace

Bytes TraceLine::Type::times(double count) const {
  if (count > 0 && !size) refuse("the trace does not give the size of a derived datatype; {}", use_the_recorder);
  return count * size.value_or(0);
}

std::vector<double> TraceLine::counts() {
  std::vector<double> all(ranks);
  for (double& each : all) each = amount("a count for each rank");
  return all;
}

Rank TraceLine::peer() {
  const std::int64_t number = integer("a rank", -1000, std::int64_t{ranks} - 1);
  return number < 0 ? no_rank : static_cast<Rank>(number);
}

Tag TraceLine::tag() {
  const std::int64_t number = integer("a tag", -std::int64_t{first_unnamed_tag}, first_unnamed_tag - 1);
  if (number < simgrids_any_tag) return collective_tag;
  return number < 0 ? any_tag : static_cast<Tag>(number);
}

TraceLine::Type TraceLine::type() {
  if (is_at_end()) return {default_type_};
  const std::int64_t number = integer("a datatype", -1, 1'000'000);
  if (number < 0 || number >= std::ssize(type_sizes)) return {};
  return {type_sizes.at(static_cast<std::size_t>(number))};
}

CollectiveReader collective_reader(std::string_view action) {
  static const std::map<std::string_view, CollectiveReader> readers{
      {"barrier", [](TraceLine& /*line*/, Rank /*own*/) { return CollectiveCall{CallKind::barrier}; }},
      {"bcast", broadcast},
      {"reduce", reduction<CallKind::reduce>},
      {"allreduce", reduction<CallKind::all_reduce>},
      {"scan", reduction<CallKind::scan>},
      {"exscan", reduction<CallKind::scan>},
      {"allgather", even_exchange<CallKind::all_gather>},
      {"alltoall", even_exchange<CallKind::all_to_all>},
      {"gather", even_exchange<CallKind::gather>},
      {"scatter", even_exchange<CallKind::scatter>},
      {"allgatherv", all_gather_varied},
      {"alltoallv", all_to_all_varied},
      {"reducescatter", reduce_scatter},
      {"gatherv", gather_varied},
      {"scatterv", scatter_varied},
  };
  const auto found = readers.find(action);
  return found == readers.end() ? nullptr : found->second;
}

}  // namespace weft
