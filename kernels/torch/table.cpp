#include "kernels/torch/table.hpp"

#include <numeric>

#include "kernels/common/input_values.hpp"

namespace kernels::pytorch {
namespace {

void replace_all(std::string& text, std::string_view old, std::string_view replacement) {
  for (std::size_t at = text.find(old); at != std::string::npos;
       at = text.find(old, at + replacement.size()))
    text.replace(at, old.size(), replacement);
}

std::string signature_of(const Row& row) {
  std::string text = row.signature;
  replace_all(text, "float", "f32|f16|bf16|f64");
  replace_all(text, "]", "] strided unaligned");
  replace_all(text, "(*)", "(* strided unaligned)");
  const auto append_if = [&](Trait trait, const char* words) {
    if ((row.traits & trait) != 0) text += words;
  };
  text += " with validates";
  append_if(in_place, ", maybe_in_place");
  text += " varying threads=1|3 per_process, torch_isa=native";
  const std::vector<std::string> sets = instruction_sets();
  for (std::size_t index = 1; index < sets.size(); ++index) text += "|" + sets[index];
  text += " per_process, torch_meta=off|on";
  append_if(takes_out, ", torch_result=returned|out|out_empty|out_transposed");
  append_if(takes_numbers, ", torch_scalars=tensors|numbers");
  append_if(channels_last, ", torch_format=given|channels_last");
  append_if(onednn, ", torch_onednn=on|off");
  append_if(flash, ", torch_flash=on|off");
  return text;
}

}  // namespace

bool register_rows(std::initializer_list<Row> rows) {
  for (const Row& row : rows) {
    const std::string signature = signature_of(row);
    RecipeBackend& backend = RecipeBackend::make(signature, row.recipe);
    check_meta_device(register_operator(backend, signature, row.form));
  }
  return true;
}

int64_t axis_of(const Program& p, int64_t axis) {
  p.decline_if(p.rank() == 0 && is_axis(axis, 1), "PyTorch lets a scalar have an axis");
  return axis;
}

bool has_empty_axis(const Program& p, int64_t first) {
  for (int64_t axis = first; axis < p.rank(); ++axis) {
    if (p.dim(0, axis) == 0) return true;
  }
  return false;
}

DimList first_axes(int64_t count) {
  DimList axes(count);
  std::iota(axes.begin(), axes.end(), 0);
  return axes;
}

Value cast(Program& p, const Value& value, DType dtype) {
  return p.aten("to.dtype", {value, dtype});
}

Argument number_in(const Program& p, int input) {
  const TensorView& tensor = *p.call.input(input);
  if (is_float(tensor.dtype)) return element_at<double>(tensor, 0);
  const auto integer = element_at<int64_t>(tensor, 0);
  return tensor.dtype == DType::boolean ? Argument(integer != 0) : integer;
}

}  // namespace kernels::pytorch
