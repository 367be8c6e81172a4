// A scenario is host code in kernels/*.cu that launches kernels, as a user's test would.
//
//   CORRECT(name) { ... }            must end normally, with every CHECK true, in every schedule
//   STOPS(name, "pattern") { ... }   must stop, with a report that matches the pattern
//
// A report is one line: "KIND: MESSAGE | THREAD | at SOURCE | other SOURCE", where SOURCE is the
// text of the line at fault.
#pragma once

#include <cstddef>

namespace shapefuzz::scenarios {

struct Scenario {
  const char* name;
  const char* report;  // Null for a correct one.
  void (*run)();
};

// The test program defines these.
bool add(const Scenario& scenario);
void check(bool holds, const char* condition, const char* file, int line);
// `contents` is null for an output. The tensor starts `offset` bytes after an aligned address.
void* upload(const char* name, const void* contents, std::size_t bytes, std::size_t offset = 0);
// Begins the call anew, as one whose specification lets stores race.
void allow_racing_stores();

template <class T>
T* input(const char* name, int count, auto value_at) {
  T* values = new T[count];
  for (int index = 0; index < count; ++index) values[index] = value_at(index);
  void* device = upload(name, static_cast<const void*>(values), count * sizeof(T));
  delete[] values;
  return static_cast<T*>(device);
}

// 1, 2, 3, ...
template <class T>
T* counting(const char* name, int count) {
  return input<T>(name, count, [](int index) { return static_cast<T>(index + 1); });
}

template <class T>
T* zeros(const char* name, int count) {
  return input<T>(name, count, [](int /*index*/) { return T{}; });
}

template <class T>
T* output(const char* name, int count) {
  return static_cast<T*>(upload(name, nullptr, count * sizeof(T)));
}

}  // namespace shapefuzz::scenarios
