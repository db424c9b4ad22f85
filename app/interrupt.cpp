#include "app/interrupt.hpp"

#include <csignal>
#include <initializer_list>

namespace weft {
namespace {

volatile std::sig_atomic_t interrupt_seen = 0;

void on_interrupts(void (*handler)(int)) {
  struct sigaction action{};  // Without SA_RESTART, so that a wait for workers ends.
  action.sa_handler = handler;
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
}

}  // namespace

InterruptGuard::InterruptGuard() {
  on_interrupts([](int /*signal*/) { interrupt_seen = 1; });
}

InterruptGuard::~InterruptGuard() { on_interrupts(SIG_DFL); }

bool interrupted() { return interrupt_seen != 0; }

}  // namespace weft
