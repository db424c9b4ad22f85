#include "analytic/programs/replay_time.hpp"

#include <map>

namespace weft {

std::optional<CriticalPath> longest_chain(Application& application,
                                          const std::function<MessageTimes(const Message&, Seconds now)>& times_of) {
  struct Notice {
    Message message;
    bool is_arrival;
  };
  std::multimap<Seconds, Notice> notices;
  Seconds now = 0;
  for (MessageId id = 0; !application.is_at_rest(); ++id) {
    const Seconds due = now + application.time_to_next();
    if (notices.empty() || due < notices.begin()->first) {
      application.advance_to(now = due);
      const auto message = application.bear(id);
      if (!message) continue;
      const auto [departure, arrival] = times_of(*message, now);
      notices.insert({departure, {*message, false}});
      notices.insert({arrival, {*message, true}});
      continue;
    }
    const auto first = notices.extract(notices.begin());
    application.advance_to(now = first.key());
    if (first.mapped().is_arrival)
      application.delivered(first.mapped().message);
    else
      application.departed(first.mapped().message);
  }
  if (!application.deadlock().empty()) return {};
  return application.critical_path();
}

}  // namespace weft
