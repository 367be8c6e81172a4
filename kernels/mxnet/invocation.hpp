// Describes one call of an MXNet operator. The same description is used to run it, to infer its
// shapes and to print a reproducer.
#pragma once

#include <functional>

#include "kernels/common/adapter.hpp"

namespace kernels::mxnet {

// The C API takes every parameter as text, in Python's spelling.
struct Parameter {
  const char* name;
  std::string text;
  // Whether Python needs it in quotes.
  bool is_word = false;
};

Parameter integer(const char* name, std::int64_t value);
Parameter flag(const char* name, bool value);
Parameter real(const char* name, double value);
Parameter word(const char* name, std::string value);
Parameter tuple(const char* name, shapefuzz::Ints values);
// This overload takes items that are already text, such as "None".
Parameter tuple(const char* name, const std::vector<std::string>& items);

struct Invocation {
  std::string op;
  std::vector<Parameter> parameters;
  // At most this many of the case's inputs are passed as arrays. Later ones have become parameters.
  int arrays = INT32_MAX;

  // Returns the positions of those inputs. Declines a case with a type that MXNet cannot be given.
  std::vector<int> inputs(shapefuzz::Call& call) const;
};

// Translates a case into an invocation, or declines it.
using Describe = std::function<Invocation(shapefuzz::Call&)>;

// The choices of how a call is made, none of which may change its answer.
struct Settings {
  int threads = 1;
  // Environment variables that differ from case to case.
  std::vector<std::pair<const char*, const char*>> environment;
  // Whether the arrays are MXNet's own, and not our buffers.
  bool copies = false;
  // If this is not empty, the second input is first cast to this type.
  std::string index_type;

  bool gives_outputs(shapefuzz::Call& call) const { return !copies && call.has_output_shapes(); }
};

struct ElementType {
  // NumPy's name for the type, which MXNet also uses.
  const char* name = nullptr;
  int mshadow_flag = 0;
  std::uint8_t dlpack_code = 0;
  std::uint8_t dlpack_bits = 0;
};

// The result's name is null if MXNet cannot be given the type.
ElementType element_type(shapefuzz::DType dtype);

}  // namespace kernels::mxnet
