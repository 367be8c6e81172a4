// Defines the functions of <shapefuzz/c_api.h> that take a call. The engine and a standalone
// reproducer each include this once; a kernel's test does not. They are marked as used because only
// other files call them.
#pragma once

#include <shapefuzz/c_api.h>

#include <shapefuzz/call.hpp>

extern "C" {

[[gnu::used]] inline void* shapefuzz_in(shapefuzz_call* call, const char* name, int element_size) {
  return shapefuzz::Call::of(call).data(name, shapefuzz::Call::Direction::in, element_size);
}

[[gnu::used]] inline void* shapefuzz_out(shapefuzz_call* call, const char* name, int element_size) {
  return shapefuzz::Call::of(call).data(name, shapefuzz::Call::Direction::out, element_size);
}

[[gnu::used]] inline void* shapefuzz_scratch(shapefuzz_call* call, int64_t count,
                                             int element_size) {
  return shapefuzz::Call::of(call).scratch_memory(count, element_size, 1);
}

[[gnu::used]] inline int64_t shapefuzz_symbol(shapefuzz_call* call, const char* symbol) {
  return shapefuzz::Call::of(call)[symbol];
}

[[gnu::used]] inline bool shapefuzz_has(shapefuzz_call* call, const char* name) {
  return shapefuzz::Call::of(call).has(name);
}

[[gnu::used]] inline const char* shapefuzz_dtype(shapefuzz_call* call, const char* name) {
  return name_of(shapefuzz::Call::of(call).dtype(name));
}

[[gnu::used]] inline int64_t shapefuzz_rank(shapefuzz_call* call, const char* name) {
  return shapefuzz::Call::of(call).shape(name).size();
}

[[gnu::used]] inline int64_t shapefuzz_dim(shapefuzz_call* call, const char* name, int64_t axis) {
  return shapefuzz::Call::of(call).dim(name, axis);
}

[[gnu::used]] inline int64_t shapefuzz_stride(shapefuzz_call* call, const char* name,
                                              int64_t axis) {
  return shapefuzz::Call::of(call).stride(name, axis);
}

[[gnu::used]] inline int64_t shapefuzz_attr(shapefuzz_call* call, const char* name) {
  return shapefuzz::Call::of(call).attr(name);
}

[[gnu::used]] inline double shapefuzz_attr_real(shapefuzz_call* call, const char* name) {
  return shapefuzz::Call::of(call).attr<double>(name);
}

[[gnu::used]] inline const char* shapefuzz_attr_text(shapefuzz_call* call, const char* name) {
  return shapefuzz::Call::of(call).attribute(name, shapefuzz::AttributeView::Type::text).text;
}

[[gnu::used]] inline int64_t shapefuzz_attr_length(shapefuzz_call* call, const char* name) {
  return shapefuzz::Call::of(call).attr_list(name).size();
}

[[gnu::used]] inline const int64_t* shapefuzz_attr_list(shapefuzz_call* call, const char* name) {
  return shapefuzz::Call::of(call).attr_list(name).data();
}

[[gnu::used]] inline bool shapefuzz_set_shape(shapefuzz_call* call, const char* name,
                                              const int64_t* dims, int64_t rank) {
  return shapefuzz::Call::of(call).try_set_shape(name, {dims, rank});
}

[[gnu::used]] inline void shapefuzz_reject(shapefuzz_call* call, const char* why) {
  shapefuzz::Call::of(call).end_with(shapefuzz::Call::Reason::invalid, why);
}

[[gnu::used]] inline void shapefuzz_unsupported(shapefuzz_call* call, const char* why) {
  shapefuzz::Call::of(call).end_with(shapefuzz::Call::Reason::unsupported, why);
}

[[gnu::used]] inline void shapefuzz_give_source(shapefuzz_call* call, const char* heading,
                                                const char* body, const char* refusal) {
  shapefuzz::Call::of(call).give_source(heading, body, refusal);
}

}  // extern "C"
