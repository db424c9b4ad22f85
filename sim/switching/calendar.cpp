#include "sim/switching/calendar.hpp"

#include <bit>
#include <cmath>
#include <numeric>

namespace weft {
namespace {

/// Fewer events are quicker in a heap.
constexpr std::size_t least_for_buckets = 256;
/// A bucket holds about this share of the waiting events, so that few are due in the one being run.
constexpr double bucket_share = 1.0 / 24;

}  // namespace

// A counting sort by the leading bits of the time within the bucket leaves few events out of order.
void Calendar::sort_next_bucket() {
  const auto bucket_at = [&](Ticks number) -> auto& { return buckets_[static_cast<std::size_t>(number) % ring_size]; };
  for (std::size_t passed = 0; bucket_at(next_bucket_).empty(); ++next_bucket_) {
    if (++passed < ring_size) continue;
    reach_ = 0;
    return;
  }
  std::vector<EventKey>& bucket = bucket_at(next_bucket_++);
  const unsigned bits = std::min(shift_, static_cast<unsigned>(std::bit_width(bucket.size())));
  const auto digit = [drop = shift_ - bits, mask = (std::size_t{1} << bits) - 1](EventKey key) {
    return static_cast<std::size_t>(time_of(key) >> drop) & mask;
  };
  counts_.assign(std::size_t{1} << bits, 0);
  std::uint32_t most = 0;
  for (const EventKey key : bucket) most = std::max(most, ++counts_[digit(key)]);
  std::exclusive_scan(counts_.begin(), counts_.end(), counts_.begin(), 0U);

  const std::size_t count = bucket.size();
  if (sorted_.size() <= count + foresight) sorted_.resize(2 * count + foresight);
  EventKey* const keys = sorted_.data();
  next_ = keys;
  for (const EventKey key : bucket) keys[counts_[digit(key)]++] = key;
  std::fill_n(keys + count, foresight + 1, no_event);
  constexpr std::uint32_t most_for_insertion = 24;
  if (most > most_for_insertion) {
    std::uint32_t start = 0;
    for (const std::uint32_t end : counts_) {
      if (end - start > most_for_insertion && !std::is_sorted(keys + start, keys + end))
        std::sort(keys + start, keys + end);
      start = end;
    }
  }
  for (std::size_t i = 1; i < count; ++i)
    for (std::size_t j = i; j > 0 && keys[j] < keys[j - 1]; --j) std::swap(keys[j], keys[j - 1]);

  bucket.clear();
  // Its memory is still in the cache, so it goes to a bucket that is about to be filled.
  for (Ticks ahead = 0; ahead < 64 && bucket.capacity() > 0; ++ahead)
    if (auto& later = bucket_at(next_bucket_ + ahead); later.capacity() == 0) later.swap(bucket);
  std::vector<EventKey>().swap(bucket);
}

void Calendar::tune(Ticks now) {
  const auto* end = std::find<const EventKey*>(next_, &sorted_.back(), no_event);
  std::size_t waiting = heap_.size() + static_cast<std::size_t>(end - next_);
  for (const auto& bucket : buckets_) waiting += bucket.size();
  const double ticks_per_event = static_cast<double>(now - tuned_at_) / static_cast<double>(between_tunings_);
  const double wanted = std::log2(std::max(1.0, ticks_per_event * bucket_share * static_cast<double>(waiting)));
  tuned_at_ = now;
  until_tuning_ = between_tunings_ = std::max(least_between_tunings, 4 * waiting);
  const std::size_t reach = waiting < least_for_buckets ? 0 : ring_size;
  const bool is_running = reach_ > 0;
  if (reach == 0 ? !is_running : is_running && std::abs(wanted - shift_) < 1) return;

  std::vector<EventKey> all(next_, end);
  for (; heap_.size() > 0; heap_.pop()) all.push_back(heap_.first());
  for (const auto& bucket : buckets_) all.insert(all.end(), bucket.begin(), bucket.end());
  buckets_.assign(reach, {});
  reach_ = reach;
  shift_ = static_cast<unsigned>(std::min(wanted + 0.5, 50.0));
  next_bucket_ = now >> shift_;
  std::ranges::fill(sorted_, no_event);
  next_ = sorted_.data();
  for (const EventKey key : all) push(time_of(key), static_cast<Ticket>(key));
  if (reach_ > 0) sort_next_bucket();
}

}  // namespace weft
