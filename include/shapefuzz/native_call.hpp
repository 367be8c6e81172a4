// Holds one call of a real library as source code, for a reproducer that does not need shapefuzz.
//
// A library's adapter fills it in, in Backend::write_call, with a few lines of Python or C++.
// shapefuzz writes the rest of the program around this body. That program defines the inputs that
// the body uses, as in0, in1 and so on, with the case's strides and offset. It then runs the body
// and checks the outputs.
//
// Python: an input is a NumPy array, and bf16 is its bits as uint16. The body becomes a function
// that must return a list of outputs, each of which np.asarray can convert. A bf16 output must be
// returned as a wider float. For shape inference, the function returns a list of shapes.
//
// C++: an input is a pointer to float, double, _Float16, __bf16, bool or a sized integer. The body
// is in main, and may call:
//   T* allocate<T>(count)             returns memory for an output
//   answer(index, pointer, {dims})    reports a dense output, to be checked
//   answer_shape(index, {dims})       reports an output's shape, for shape inference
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
