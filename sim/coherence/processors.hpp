#pragma once

#include "sim/coherence/programs.hpp"

namespace weft::shared_memory {

/// Gets each access that ends, and the private work before it.
using AccessEnded = std::function<void(const Access&, Seconds work)>;

/// Runs the program on every node, until it ends or the agenda is stopped.
void run_processors(Machine& machine, Protocol& protocol, const Program& program, Random& random,
                    const AccessEnded& ended);

}  // namespace weft::shared_memory
