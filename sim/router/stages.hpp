#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "platforms/wiring.hpp"
#include "sim/router/clocks.hpp"

namespace weft {

enum class Stage : std::uint8_t { routing, vc_allocation, switch_allocation, traversal };

/// The steps from a flit's winning the switch to its leaving the buffer. A batch's winners stay until it ends, and only
/// then begin to hold the switch.
[[nodiscard]] inline Step grant_delay(const RouterSettings& settings) {
  return settings.has_batches() ? settings.switch_allocation - 1 : 0;
}

/// When each router's stages can take on work. A pipelined stage always can. A batched one takes all that waits for it
/// anywhere in the router, and nothing more until it has finished with that.
class Stages {
 public:
  Stages(const Fabric& fabric, const RouterSettings& settings);

  /// Must be told of a host's first channel, since the wiring may lack it.
  void add_source(NodeId host, ChannelId channel);

  /// The step at which a stage starts on what waits for it from `step` on, at the far end of `input`. For one stage,
  /// `step` may never go back.
  Step start(Stage stage, ChannelId input, Step step) {
    if (batches_.empty()) return step;
    const auto index = static_cast<std::size_t>(stage);
    Step& latest = batches_[routers_[input]][index];
    if (step > latest) latest = std::max(step, latest + lengths_[index]);
    return latest;
  }

 private:
  using ByStage = std::array<Step, 4>;

  const Wiring* wiring_;
  ByStage lengths_;
  std::vector<SwitchId> routers_;  ///< By channel: at its far end.
  std::vector<ByStage> batches_;   ///< By router: when the latest batch starts. Empty if the stages are pipelined.
};

}  // namespace weft
