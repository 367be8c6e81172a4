#include "support/os/interruption.hpp"

#include <atomic>
#include <csignal>

namespace shapefuzz {
namespace {

std::atomic<bool> has_been_interrupted = false;

}  // namespace

void watch_for_interruption() {
  struct sigaction action = {};
  action.sa_handler = [](int) { has_been_interrupted = true; };
  action.sa_flags = SA_RESETHAND | SA_RESTART;
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
}

bool is_interrupted() { return has_been_interrupted; }

}  // namespace shapefuzz
