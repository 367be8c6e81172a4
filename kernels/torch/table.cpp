#include "kernels/torch/table.hpp"

namespace kernels::pytorch {
namespace {

bool is_backward(const Row& row) { return SignatureWords(row.signature).has_symbol("backward"); }

std::string signature_of(const Row& row) {
  std::string text = row.signature;
  replace_all(text, "float", "f32|f16|bf16|f64");
  replace_all(text, "]", "] strided unaligned");
  replace_all(text, "(*)", "(* strided unaligned)");
  const auto append_if = [&](Feature feature, const char* words) {
    if ((row.features & feature) != 0) text += words;
  };
  if (!is_backward(row)) text += " with validates";
  append_if(in_place, ", maybe_in_place");
  text += " varying threads=1|3 per_process, torch_isa=native";
  const std::vector<std::string> sets = instruction_sets();
  for (std::size_t index = 1; index < sets.size(); ++index) text += "|" + sets[index];
  text += is_backward(row) ? " per_process" : " per_process, torch_meta=off|on";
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
    const char* name =
        register_operator(backend, signature, is_backward(row) ? "backward" : row.form);
    if (!is_backward(row)) check_meta_device(name);
  }
  return true;
}

}  // namespace kernels::pytorch
