#include "tests/cudasim/harness.hpp"

#include <dlfcn.h>
#include <execinfo.h>
#include <gtest/gtest.h>
#include <sanitizer/asan_interface.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <iostream>
#include <span>
#include <string>

#include <shapefuzz/device.hpp>

// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" const char* __asan_default_options() {
  return "leak_check_at_exit=0:external_symbolizer_path=" SYMBOLIZER;
}

// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" void __asan_on_error() { shapefuzz::cuda_device().report_earlier_fault(); }

namespace shapefuzz::scenarios {
namespace {

// The text of the innermost line, in a scenario's file, that a return address belongs to.
std::string source_at(const void* return_address) {
  std::array<char, 8192> frames = {};
  __sanitizer_symbolize_pc(const_cast<void*>(return_address), "%l %s", frames.data(),
                           frames.size());
  for (const char* frame = frames.data(); *frame != 0; frame += std::strlen(frame) + 1) {
    if (!std::string_view(frame).ends_with(".cu")) continue;
    std::ifstream file(std::strchr(frame, ' ') + 1);
    std::string text;
    for (int line = std::stoi(frame); line > 0; --line) std::getline(file, text);
    return text.erase(0, text.find_first_not_of(' '));
  }
  return "";
}

std::string source_on_stack() {
  std::array<void*, 64> stack = {};
  for (const void* address : std::span(stack).first(backtrace(stack.data(), stack.size()))) {
    std::string text = source_at(address);
    if (!text.empty()) return text;
  }
  return "";
}

class ReportingMonitor final : public DeviceMonitor {
  void fault(const DeviceFault& fault) override {
    constexpr std::array kinds = {"crash", "memory", "undefined", "race", "launch",
                                  "hang",  "leak",   "memory",    "race"};
    stop(kinds[static_cast<int>(fault.kind)], fault);
  }
  void cannot_continue(const char* why) override {
    stop("missing", {.message = why + std::strlen("the CUDA simulator does not have ")});
  }
  void launching(const LaunchProgress& progress) override { EXPECT_GT(progress.threads, 0); }

  static void stop(const char* kind, const DeviceFault& fault) {
    std::array<char, 128> thread = {};
    cuda_device().describe_thread(thread.data(), thread.size());
    std::cerr << kind << ": " << fault.message << " | " << thread.data() << " | at "
              << (fault.site == nullptr ? source_on_stack() : source_at(fault.site));
    if (fault.other_site != nullptr) std::cerr << " | other " << source_at(fault.other_site);
    std::cerr << '\n';
    std::_Exit(1);
  }
};

ReportingMonitor monitor;
DeviceCall call;

// Tensors are laid one after another, with poisoned slack between them.
constexpr std::size_t slack_bytes = 512;
alignas(256) std::array<std::byte, std::size_t{16} << 20> arena;
std::size_t arena_used = 0;

std::vector<Scenario>* loading = nullptr;

std::vector<Scenario> load(const char* path) {
  std::vector<Scenario> scenarios;
  loading = &scenarios;
  if (dlopen(path, RTLD_NOW | RTLD_LOCAL) == nullptr) throw std::runtime_error(dlerror());
  loading = nullptr;
  return scenarios;
}

}  // namespace

bool add(const Scenario& scenario) {
  loading->push_back(scenario);
  return true;
}

void check(bool holds, const char* condition, const char* file, int line) {
  if (!holds) ADD_FAILURE_AT(file, line) << condition << ", in schedule " << call.schedule;
}

void* upload(const char* name, const void* contents, std::size_t bytes, std::size_t offset) {
  const std::span room =
      std::span(arena).subspan(arena_used, (bytes / slack_bytes + 2) * slack_bytes);
  arena_used += room.size();
  __asan_poison_memory_region(room.data(), room.size());
  std::byte* host = &room[offset];
  __asan_unpoison_memory_region(host, bytes);
  if (contents != nullptr) std::memcpy(host, contents, bytes);
  return cuda_device().upload(
      {.host = host, .bytes = bytes, .name = name, .initialized = contents != nullptr});
}

void allow_racing_stores() {
  call.stores_may_race = true;
  cuda_device().begin_call(call);
}

const std::vector<Scenario>& all_scenarios(Copy copy) {
  static const std::array copies = {load(SCENARIOS ".so"), load(SCENARIOS ".traced.so")};
  return copies[static_cast<int>(copy)];
}

const std::vector<Scenario>& scenarios_from_nvcc() {
  static const std::vector<Scenario> scenarios = load(SCENARIOS "_nvcc.so");
  return scenarios;
}

const Scenario& scenario_named(std::string_view name) {
  const auto& scenarios = all_scenarios();
  return scenarios.at(std::ranges::find(scenarios, name, &Scenario::name) - scenarios.begin());
}

void run(const Scenario& scenario, std::uint64_t schedule) {
  arena_used = 0;
  call = {.monitor = &monitor, .schedule = schedule};
  cuda_device().begin_call(call);
  scenario.run();
  cuda_device().end_call();
}

}  // namespace shapefuzz::scenarios
