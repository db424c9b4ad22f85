#include "platforms/routings/flows.hpp"

namespace weft {

std::vector<double> Flows::by_channel(std::size_t channels) const {
  std::vector<double> sums(channels);
  for (const Step& step : steps)
    if (step.to.channel != no_channel) sums[step.to.channel] += step.flow;
  if (stand_ins.empty()) return sums;
  std::vector<double> alike(channels);
  for (const ChannelId channel : stand_ins)
    if (channel != no_channel) ++alike[channel];
  std::vector<double> each;
  for (const ChannelId channel : stand_ins) each.push_back(channel == no_channel ? 0 : sums[channel] / alike[channel]);
  return each;
}

}  // namespace weft
