// Joins the engine to the Python package in python/shapefuzz. Python loads this library with ctypes
// and calls shapefuzz_python_serve, which makes that process a worker. The engine then calls back
// for each run of a kernel or a reference, with the case described in JSON.
//
// No C++ exception may pass through Python's frames. So a function that would throw keeps the
// exception and returns false or null. Python then returns to the engine, which throws it again.
#pragma once

#include <exception>

#include "fuzzers/execution/guarded_call.hpp"

#define SHAPEFUZZ_FOR_PYTHON extern "C" [[gnu::visibility("default")]]

namespace shapefuzz::python {

// What Python costs, in the units of a search's work, which here take about 25 nanoseconds. Without
// these, tiny cases would seem to be nearly free, and would get nearly all the time.
inline constexpr int64_t work_per_python_call = 4000;
inline constexpr int64_t work_per_triton_launch = 6000;
// These are for each operation of a reference, and each number that it works on.
inline constexpr int64_t work_per_operation = 2500;
inline constexpr int64_t work_per_number = 4;

// Python's functions. `kernel` is the number that a kernel was registered with.
struct Callbacks {
  using OnCase = void (*)(int kernel, const char* description);

  void (*load)();
  OnCase run;
  OnCase run_reference;
  OnCase write_call;
  void (*before_fork)();
  void (*after_fork_in_parent)();
  void (*after_fork_in_child)();
};

// What the functions that Python calls need to know. There is one, since a worker runs one case at
// a time.
struct State {
  Callbacks callbacks{};
  CallObserver* observer = nullptr;
  // Null outside a kernel's call.
  GuardedCall* call = nullptr;
  DeviceCall device_call;
  std::exception_ptr kept;
};
State& state();

// Runs `body`. If it throws, this keeps the exception and returns false.
template <class Body>
bool keeping_exceptions(const Body& body) try {
  body();
  return true;
} catch (...) {
  state().kept = std::current_exception();
  return false;
}

// Calls into Python, and then throws any exception that was kept meanwhile.
void call_back(Callbacks::OnCase function, int kernel, const std::string& description);

// Runs a kernel's Python reference.
void run_reference(int kernel, ReferenceCall& call);

}  // namespace shapefuzz::python
