// Describes the memory arguments of a primitive, in the formats that a case's variants ask for.
#pragma once

#include "kernels/onednn/layout.hpp"

namespace kernels::onednn {

using Argument = Spelled<int>;

// One of the case's tensors, as the library is to see it.
struct View {
  Layout layout;
  void* data = nullptr;
  // The reproducer's name for `data`.
  std::string pointer;
};

View input_view(Call& call, int index);
// If the case runs in place, this returns the view of the input that is overwritten.
View output_view(Call& call, int index = 0);

struct Operand {
  enum class Placement : std::uint8_t {
    // The primitive works directly on the case's tensor.
    in_view,
    // The primitive works on a copy, in the layout that it settles on, and a reorder moves the
    // data.
    in_copy,
    // The destination of a primitive that runs in place on a copy of its source.
    in_copy_of_source,
    // A copy in the wanted type and layout, for an argument that the primitive does not describe.
    in_converted_copy,
    // Memory that only the library reads, such as a workspace. It has no view.
    opaque
  };

  std::string name;
  Argument argument;
  View view;
  Placement placement = Placement::in_view;
  // The layout that the primitive is created with, if that is not the view's.
  std::optional<Layout> wanted;
  bool is_output = false;

  const Layout& described() const { return wanted ? *wanted : view.layout; }
  bool is_copied() const {
    return placement != Placement::in_view && placement != Placement::opaque;
  }
};

// `format` is "given" for the view itself, or one that Layout::in_format takes.
Operand input(std::string name, Argument argument, View view, std::string_view format);
Operand output(View view, std::string_view format = "given");
Operand opaque(std::string name, Argument argument);

// Returns the source operand, in the format that the variant `dnnl_source` names.
Operand source(Call& call, View view);
// Returns the weights operand, in the format that the variant `dnnl_weights` names.
Operand weights(Call& call, View view);
Operand bias(View view);
// Returns the destination operand: our row-major output, or a copy in the layout that suits the
// source, as the variant `dnnl_destination` says.
Operand destination(Call& call, View view, const Operand& source);
// Like `destination`, for a primitive that keeps its source's dims, and so may run in place.
Operand destination_like(Call& call, View view, const Operand& source);

inline std::string text_of(const Operand& operand) {
  return operand.wanted ? operand.wanted->text() : operand.name + ".get_desc()";
}
inline dnnl::memory::desc value_of(const Operand& operand) {
  return operand.described().descriptor();
}
std::vector<dnnl::memory::desc> value_of(const std::vector<Operand>& operands);

}  // namespace kernels::onednn
