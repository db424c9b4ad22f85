// Each protocol is the one before it, with the rows that it adds or changes.

#include "sim/coherence/protocol_tables.hpp"

namespace weft::shared_memory {

// clang-format off
CacheTable cache_table(ProtocolKind protocol) {
  constexpr State i = State::invalid;
  constexpr State s = State::shared;
  constexpr State e = State::exclusive;
  constexpr State o = State::owned;
  constexpr State m = State::modified;
  using enum Event;
  using enum Action;
  CacheTable table;
  table.with({{i, read,         get_shared,   s},
              {i, read_alone,   get_shared,   s},
              {i, write,        get_modified, m},
              {i, invalidation, none,         i},

              {s, read,         none,         s},
              {s, write,        upgrade,      m},
              {s, other_read,   none,         s},
              {s, invalidation, none,         i},
              {s, eviction,     none,         i},

              {m, read,         none,         m},
              {m, write,        none,         m},
              {m, other_read,   write_back,   s},
              {m, other_write,  write_back,   i},
              {m, eviction,     write_back,   i}});
  if (protocol == ProtocolKind::msi) return table;

  table.with({{i, read_alone,   get_shared,   e},

              {e, read,         none,         e},
              {e, write,        none,         m},
              {e, other_read,   none,         s},
              {e, other_write,  none,         i},
              {e, eviction,     none,         i}});
  if (protocol == ProtocolKind::mesi) return table;

  return table.with(
             {{m, other_read,   supply,       o},
              {m, other_write,  supply,       i},

              {o, read,         none,         o},
              {o, write,        upgrade,      m},
              {o, other_read,   supply,       o},
              {o, other_write,  supply,       i},
              {o, invalidation, none,         i},
              {o, eviction,     write_back,   i}});
}

HomeTable home_table(ProtocolKind protocol) {
  using enum HomeState;
  using enum HomeEvent;
  using enum HomeAction;
  HomeTable table;
  table.with({{uncached,  get_shared,       none,                     shared},
              {uncached,  get_modified,     none,                     exclusive},

              {shared,    get_shared,       none,                     shared},
              {shared,    get_modified,     invalidate,               exclusive},
              {shared,    upgrade,          invalidate,               exclusive},
              {shared,    last_copy_leaves, none,                     uncached},

              {exclusive, get_shared,       ask_owner,                shared},
              {exclusive, get_modified,     ask_owner,                exclusive},
              {exclusive, last_copy_leaves, none,                     uncached}});
  if (protocol == ProtocolKind::msi) return table;

  table.with({{uncached,  get_shared,       none,                     exclusive}});
  if (protocol == ProtocolKind::mesi) return table;

  return table.with(
             {{exclusive, get_shared,       ask_owner,                owned},

              {owned,     get_shared,       ask_owner,                owned},
              {owned,     get_modified,     invalidate_and_ask_owner, exclusive},
              {owned,     upgrade,          invalidate,               exclusive},
              {owned,     owner_gives_up,   none,                     shared},
              {owned,     last_copy_leaves, none,                     uncached}});
}
// clang-format on

}  // namespace weft::shared_memory
