// Holds one call of a real library as source code, for a reproducer that does not need shapefuzz.
//
// The reproducer declares each input that the body names, as in0, in1 and so on, with the case's
// strides and offset, and checks what the body gives.
//
// Python: an input is a NumPy array, and bf16 is its bits as uint16. The body is a function's, and
// returns a list of what np.asarray takes, with bf16 widened. Shape inference returns shapes.
//
// C++: an input is a pointer to float, double, _Float16, __bf16, bool or a sized integer. The body
// is in main, and may call:
//   T* allocate<T>(count)             memory for an output
//   answer(index, pointer, {dims})    hands over a dense output
//   answer_shape(index, {dims})       the same for shape inference
//   refused("why")                    ends the program, for a library that returns a status
#pragma once

#include <string>

namespace shapefuzz {

struct NativeCall {
  // Imports or includes, and what must come before them, such as settings of the environment.
  std::string heading;
  // Lines, each ended by a newline, without indentation. Empty if there is no reproducer.
  std::string body;
  // What the library throws to refuse a case: a Python class or tuple, or a C++ type with what().
  // Anything else that is thrown is taken for a mistake in the reproducer.
  std::string refusal;
};

}  // namespace shapefuzz
