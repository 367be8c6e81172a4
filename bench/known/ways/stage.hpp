// Selects which faults the kernels have. A kernel has its first fault before the change, and both
// after it. Its name starts with the kind of change.
#pragma once

#ifndef FIRST_FAULT
#define FIRST_FAULT 1
#endif
#ifndef SECOND_FAULT
#define SECOND_FAULT 1
#endif

constexpr bool first = FIRST_FAULT;
constexpr bool second = SECOND_FAULT;
// The change that brings the second fault also fixes the first.
constexpr bool first_until_fixed = first && !second;

// Whether a case meets a fault whose region grows. The second fault alone is what the region gains.
constexpr bool widened(bool before, bool after) { return before ? first : after && second; }

// A quantity that is wrong before the change, and further wrong after it.
template <class T>
constexpr T worsened(T right, T before, T after) {
  return second ? after : first ? before : right;
}
