// Defines the functions that clang's instrumentation and the linker's --wrap call in a guest. It is
// a part of guest_main.hpp.
#pragma once

#include <type_traits>

#include <shapefuzz/guest_death.hpp>

namespace shapefuzz::guest {

inline std::uint64_t calls_begun = 0;

template <class T>
void compared(const void* site, std::uint32_t label, bool is_left_constant, T left, T right) {
  static std::uint64_t last_calls[1 << 16];
  const auto address = reinterpret_cast<std::uint64_t>(site);
  std::uint64_t& last_call = last_calls[(address / 2 + label * 7919) % std::size(last_calls)];
  if (last_call == calls_begun) return;
  last_call = calls_begun;
  const int index = __atomic_fetch_add(&mailbox->comparison_count, 1, __ATOMIC_RELAXED);
  if (index < std::ssize(mailbox->comparisons))
    mailbox->comparisons[index] = {address, label, is_left_constant,
                                   static_cast<std::make_signed_t<T>>(left),
                                   static_cast<std::make_signed_t<T>>(right)};
}

}  // namespace shapefuzz::guest

extern "C" {

#define SHAPEFUZZ_COMPARISON_HOOKS(size, T)                                         \
  void __sanitizer_cov_trace_const_cmp##size(T left, T right) {                     \
    shapefuzz::guest::compared(__builtin_return_address(0), 0, true, left, right);  \
  }                                                                                 \
  void __sanitizer_cov_trace_cmp##size(T left, T right) {                           \
    shapefuzz::guest::compared(__builtin_return_address(0), 0, false, left, right); \
  }
SHAPEFUZZ_COMPARISON_HOOKS(1, std::uint8_t)
SHAPEFUZZ_COMPARISON_HOOKS(2, std::uint16_t)
SHAPEFUZZ_COMPARISON_HOOKS(4, std::uint32_t)
SHAPEFUZZ_COMPARISON_HOOKS(8, std::uint64_t)

// `cases` holds the number of labels, the width of the value in bits, and then the labels.
void __sanitizer_cov_trace_switch(std::uint64_t value, const std::uint64_t* cases) {
  for (std::uint32_t index = 0; index < cases[0]; ++index)
    shapefuzz::guest::compared(__builtin_return_address(0), index + 1, true, cases[2 + index],
                               value);
}

// The linker sends every call of these here, including those of `new` and `delete`.
void* __real_memalign(std::size_t alignment, std::size_t size);
void* __real_realloc(void* block, std::size_t size);
void __real_free(void* block);

void* __wrap_memalign(std::size_t alignment, std::size_t size) {
  void* block = shapefuzz::guest::heap.allocate(size, alignment);
  return block != nullptr ? block : __real_memalign(alignment, size);
}
void* __wrap_aligned_alloc(std::size_t alignment, std::size_t size) {
  return __wrap_memalign(alignment, size);
}
void* __wrap_malloc(std::size_t size) { return __wrap_memalign(alignof(std::max_align_t), size); }
int __wrap_posix_memalign(void** block, std::size_t alignment, std::size_t size) {
  *block = __wrap_memalign(alignment, size);
  return *block == nullptr ? ENOMEM : 0;
}
void* __wrap_calloc(std::size_t count, std::size_t each) {
  std::size_t size = 0;
  void* block = __builtin_mul_overflow(count, each, &size) ? nullptr : __wrap_malloc(size);
  return block == nullptr ? nullptr : std::memset(block, 0, size);
}
void __wrap_free(void* block) {
  using namespace shapefuzz::guest;
  if (!heap.holds(block)) return __real_free(block);
  if (const char* mistake = heap.release(block)) die(Death::heap_misuse, mistake);
}
void* __wrap_realloc(void* block, std::size_t size) {
  using shapefuzz::guest::heap;
  if (block != nullptr && !heap.holds(block)) return __real_realloc(block, size);
  void* moved = __wrap_malloc(size);
  if (moved == nullptr || block == nullptr) return moved;
  std::memcpy(moved, block, std::min(size, heap.size_of(block)));
  __wrap_free(block);
  return moved;
}

// UBSan's smallest runtime has one function for each check, which is told nothing else.
#define SHAPEFUZZ_CHECK_FAILS(check, text)                              \
  void __ubsan_handle_##check() {                                       \
    shapefuzz::guest::leave_tight_run();                                \
    shapefuzz::guest::die(shapefuzz::guest::Death::failed_check, text); \
  }
SHAPEFUZZ_CHECK_FAILS(add_overflow_minimal_abort, "signed integer overflow in an addition")
SHAPEFUZZ_CHECK_FAILS(sub_overflow_minimal_abort, "signed integer overflow in a subtraction")
SHAPEFUZZ_CHECK_FAILS(mul_overflow_minimal_abort, "signed integer overflow in a multiplication")
SHAPEFUZZ_CHECK_FAILS(negate_overflow_minimal_abort, "signed integer overflow in a negation")
SHAPEFUZZ_CHECK_FAILS(divrem_overflow_minimal_abort, "division by zero, or one that overflows")
SHAPEFUZZ_CHECK_FAILS(shift_out_of_bounds_minimal_abort, "a shift is out of range")
SHAPEFUZZ_CHECK_FAILS(out_of_bounds_minimal_abort, "an index is out of an array's bounds")
SHAPEFUZZ_CHECK_FAILS(float_cast_overflow_minimal_abort,
                      "a float is outside the range of the integer that it is cast to")
SHAPEFUZZ_CHECK_FAILS(pointer_overflow_minimal_abort, "pointer arithmetic overflowed")
SHAPEFUZZ_CHECK_FAILS(type_mismatch_minimal_abort, "an access through a null pointer")
SHAPEFUZZ_CHECK_FAILS(load_invalid_value_minimal_abort, "a bool or an enum holds an invalid value")
SHAPEFUZZ_CHECK_FAILS(invalid_builtin_minimal_abort, "a builtin is given zero")
SHAPEFUZZ_CHECK_FAILS(vla_bound_not_positive_minimal_abort, "an array's length is not positive")
SHAPEFUZZ_CHECK_FAILS(nonnull_arg_minimal_abort, "null is passed where it may not be")
SHAPEFUZZ_CHECK_FAILS(nonnull_return_minimal_abort, "null is returned where it may not be")
SHAPEFUZZ_CHECK_FAILS(builtin_unreachable_minimal, "execution reached an unreachable point")
SHAPEFUZZ_CHECK_FAILS(missing_return_minimal, "a function ended without returning a value")
}
