// Describes the dispatcher's operators without PyTorch's headers, which are slow to compile.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace c10 {
class OperatorHandle;
}

namespace kernels::pytorch {

struct Parameter {
  enum class Kind : std::uint8_t {
    tensor,
    tensors,
    integer,
    real,
    flag,
    number,
    integers,
    text,
    other
  };

  std::string name;
  Kind kind = Kind::other;
  bool is_optional = false;
  // Whether the type is `Tensor?[]`.
  bool has_optional_items = false;
  bool is_mutable = false;
  bool is_keyword_only = false;
  bool has_default = false;
};

struct Operator {
  // The full name, such as "aten::add.Tensor".
  std::string name;
  // As PyTorch prints it.
  std::string schema;
  std::vector<Parameter> parameters;
  std::vector<Parameter> returns;
  bool has_meta_kernel = false;
  std::shared_ptr<const c10::OperatorHandle> handle;
};

// Looks an operator up by its registered name, with any overload after a dot.
std::optional<Operator> find_operator(const std::string& name);

// Returns the sorted names of all operators and overloads that start with `prefix`.
std::vector<std::string> names_starting(const std::string& prefix);

// Looks an ATen operator up by its name without "aten::". Ends the run if this build lacks it.
const Operator& aten_operator(std::string_view name);

// These return the in-place form of an ATen operator, and its form with one `out=`, or null if it
// has none.
const Operator* in_place_form(const Operator& plain);
const Operator* out_form(const Operator& plain);

}  // namespace kernels::pytorch
