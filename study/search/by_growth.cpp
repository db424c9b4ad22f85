#include "study/search/by_growth.hpp"

#include <algorithm>
#include <cmath>

namespace weft {
namespace {

constexpr Ratio coarsest = 0.16;
constexpr int most_rounds = 16;
/// Of those in which the probes end at their budget of samples.
constexpr int most_rounds_cut_short = 2;

class Rounds {
 public:
  explicit Rounds(const GrowthSearch& search) : search_(&search), finest_(search.precision) {}

  SearchResult run() {
    Ratio resolution = std::max(coarsest, finest_);
    std::vector loads{0.6 * search_->capacity, 0.9 * search_->capacity};
    for (int round = 0, cut_short = 0; round < most_rounds && cut_short < most_rounds_cut_short; ++round) {
      const std::vector<GrowthReading> found = search_->probe(loads, resolution);
      for (const GrowthReading& reading : found) probes_.push_back({reading, resolution});
      const Ratio reached = resolution_reached(found);
      if (reached > resolution) {
        finest_ = std::max(finest_, reached);
        ++cut_short;
      }
      const SearchResult so_far = result();
      const double work_left = 1.2 * std::pow(resolution / std::min(resolution, finest_), 2);
      if (!search_->progress(so_far, work_left) || std::isinf(reached) || (resolution <= finest_ && is_narrow(so_far)))
        break;
      loads = next_loads(resolution, cut_short > 0);
    }
    return result();
  }

 private:
  struct Probed : GrowthReading {
    Ratio asked;

    [[nodiscard]] double likely() const { return load * growth.likely; }
    /// As far as a system that is just at its limit may seem to fall behind in such a run.
    [[nodiscard]] Ratio doubt() const {
      return (growth.has_like_senders ? 0.3 : 0.5) * std::min(asked, growth.resolution);
    }
    [[nodiscard]] bool kept_up() const { return !is_past && 1 - growth.likely < doubt(); }
  };

  /// A probe that is past the limit may end as soon as that is sure.
  static Ratio resolution_reached(const std::vector<GrowthReading>& found) {
    Ratio reached = 0;
    for (const GrowthReading& reading : found)
      if (!reading.is_past) reached = std::max(reached, reading.growth.resolution);
    return reached;
  }

  [[nodiscard]] const Probed* lowest_past() const {
    const Probed* lowest = nullptr;
    for (const Probed& probe : probes_)
      if (probe.is_past && (lowest == nullptr || probe.load < lowest->load)) lowest = &probe;
    return lowest;
  }

  [[nodiscard]] double high() const {
    // This close to its limit, a stable system's backlog may seem to keep growing.
    const Ratio false_alarm = std::min(0.005, search_->precision / 4);
    const Probed* past = lowest_past();
    return past == nullptr ? search_->capacity : std::min(search_->capacity, past->load * (1 + false_alarm));
  }

  /// Where the last round's lowest probe that fell behind puts the limit, unless another has kept up above that.
  [[nodiscard]] std::optional<double> guess() const {
    const auto behind = std::find_if_not(probes_.end() - 2, probes_.end(), std::mem_fn(&Probed::kept_up));
    if (behind == probes_.end() || behind->likely() <= highest_kept_up() * (1 - behind->doubt())) return {};
    return std::min(behind->likely(), high());
  }

  [[nodiscard]] double highest_kept_up() const {
    double highest = 0;
    for (const Probed& probe : probes_)
      if (probe.kept_up() && probe.load < high()) highest = std::max(highest, probe.load * (1 - probe.doubt()));
    return highest;
  }

  [[nodiscard]] bool is_narrow(const SearchResult& found) const {
    const auto& [low, top] = found.bracket.value();
    return low && top.value() - *low <= search_->precision * (top.value() + *low);
  }

  /// Sets the resolution of the next round, and returns its loads.
  [[nodiscard]] std::vector<double> next_loads(Ratio& resolution, bool is_at_budget) const {
    const double top = high();
    const double bottom = highest_kept_up();
    const auto centre = guess();
    if (!centre && bottom == 0) return {top / 16, top / 4};
    const Ratio unknown = 1 - bottom / top;
    const Ratio wanted = centre ? resolution / 3 : std::min(coarsest, unknown / 4);
    // A round that is only a little coarser than the last would cost nearly as much.
    if (wanted > 1.5 * finest_)
      resolution = wanted;
    else
      resolution = resolution <= finest_ && !is_at_budget ? std::max(0.85 * resolution, finest_ / 2) : finest_;
    // Like senders show their limit more closely from below, and with less work.
    const double above = (search_->has_like_senders ? 1.5 : 0.85) * resolution;
    const double below = (search_->has_like_senders ? 0.2 : 0.45) * resolution;
    if (!centre && unknown / 3 > above + below)
      return {std::lerp(bottom, top, 1.0 / 3), std::lerp(bottom, top, 2.0 / 3)};
    const double middle = std::min(centre.value_or((bottom + top) / 2), top / (1 + above));
    // No probe is needed where the upper end is already.
    const double upper =
        middle * (1 + above) < top * (1 - 0.3 * resolution) ? middle * (1 + above) : (middle + top) / 2;
    return {middle * (1 - below), upper};
  }

  /// The lower end comes from the finest probes alone, as a short run can miss congestion that builds up slowly.
  [[nodiscard]] SearchResult result() const {
    const Ratio trusted = std::max(finest_, std::ranges::min(probes_, {}, &Probed::asked).asked);
    SearchResult found{.bracket = Bracket{.high = high()}};
    std::optional<double>& low = found.bracket->low;
    for (const Probed& probe : probes_) {
      const double sustained = probe.load * probe.growth.sustained;
      if (probe.asked > trusted || sustained <= low.value_or(0) || sustained >= high()) continue;
      low = sustained;
      found.within = probe.load;
    }
    const Probed* past = lowest_past();
    found.past = past != nullptr ? past->load : probes_.back().load;
    found.value = (low.value_or(0) + high()) / 2;
    if (past != nullptr && past->asked <= trusted && found.bracket->contains(past->likely()))
      found.value = past->likely();
    return found;
  }

  const GrowthSearch* search_;
  Ratio finest_;  ///< The precision, or what the budget of samples allows.
  std::vector<Probed> probes_;
};

}  // namespace

SearchResult find_by_growth(const GrowthSearch& search) { return Rounds(search).run(); }

}  // namespace weft
