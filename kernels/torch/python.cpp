#include "kernels/torch/python.hpp"

#include <map>

namespace kernels::pytorch {
namespace {

std::string type_name(DType dtype) { return std::string("torch.") + info_of(dtype).numpy_name; }

std::string string_literal(std::string_view text) {
  std::string literal = "\"";
  for (const char letter : text) {
    if (letter == '"' || letter == '\\') literal += '\\';
    literal += letter;
  }
  return literal + '"';
}

void append_item(std::string& list, const std::string& item) {
  list.append(list.empty() ? "" : ", ").append(item);
}

std::string function_of(const Operator& op) {
  std::string name = op.name;
  if (name.find('.') == std::string::npos) name += ".default";
  return "torch.ops." + name.replace(name.find("::"), 2, ".");
}

class Writer {
 public:
  explicit Writer(const Program& program) : program_(program) {}

  std::string body() {
    std::string steps;
    for (int index = 0; index < program_.steps().size(); ++index) {
      const Step& step = program_.steps()[index];
      std::string arguments;
      for (const Argument& argument : step.arguments)
        append_item(arguments, std::visit(*this, argument));
      for (const auto& [name, argument] : step.keywords)
        append_item(arguments, std::string(name) + "=" + std::visit(*this, argument));
      if (!step.op->returns.empty()) steps += (*this)(Value{Value::Source::step, index}) + " = ";
      steps += function_of(*step.op) + "(" + arguments + ")\n";
    }
    if (const auto& seed = program_.seed())
      steps += (*this)(seed->result) + ".backward(" + (*this)(seed->gradient) + ")\n";
    std::string answers;
    for (int index = 0; index < program_.answers().size(); ++index) {
      const bool is_bf16 = program_.call.output(index).dtype == DType::bf16;
      append_item(answers, (*this)(program_.answers()[index]) + (is_meta() ? ".shape"
                                                                 : is_bf16 ? ".float()"
                                                                           : ""));
    }
    std::string text;
    for (const auto& [name, tensor] : definitions_)
      text.append(name).append(" = ").append(tensor).append("\n");
    return text + steps + "return [" + answers + "]\n";
  }

  // These overloads write each alternative of an Argument as Python source.
  std::string operator()(None /*none*/) { return "None"; }
  std::string operator()(const Value& value) {
    const std::string number = std::to_string(value.index);
    if (value.source == Value::Source::step)
      return "t" + number + (value.part ? "[" + std::to_string(*value.part) + "]" : "");
    if (value.source == Value::Source::gradient)
      return (*this)(Value{Value::Source::input, value.index}) + ".grad";
    const bool is_input = value.source == Value::Source::input;
    std::string name = is_input ? input_name(value.index) : "out" + number;
    definitions_[name] =
        is_input ? input(value.index) : empty_like(program_.call.output(value.index));
    if (is_input && program_.needs_gradient(value.index)) definitions_[name] += ".requires_grad_()";
    return name;
  }
  std::string operator()(const std::optional<Value>& value) {
    return value ? (*this)(*value) : "None";
  }
  template <class Item>
  std::string operator()(const std::vector<Item>& items) {
    std::string list;
    for (const Item& item : items) append_item(list, (*this)(item));
    return "[" + list + "]";
  }
  std::string operator()(bool flag) { return flag ? "True" : "False"; }
  std::string operator()(int64_t integer) { return std::to_string(integer); }
  std::string operator()(double real) { return python_real(real); }
  std::string operator()(std::string_view text) { return string_literal(text); }
  std::string operator()(DType dtype) { return type_name(dtype); }
  std::string operator()(MemoryFormat format) {
    return format == MemoryFormat::channels_last ? "torch.channels_last" : "torch.channels_last_3d";
  }
  std::string operator()(SameDevice /*device*/) {
    return is_meta() ? "torch.device(\"meta\")" : "torch.device(\"cpu\")";
  }

 private:
  bool is_meta() const { return program_.device == Device::meta; }

  std::string empty_like(const TensorView& view) const {
    return "torch.empty_strided([" + listed(view.shape) + "], [" + listed(view.strides) +
           "], dtype=" + type_name(view.dtype) + (is_meta() ? ", device=\"meta\")" : ")");
  }

  // An empty input is built in PyTorch, since NumPy would change its strides.
  std::string input(int index) const {
    const TensorView& view = *program_.call.input(index);
    if (is_meta() || view.elements == 0) return empty_like(view);
    return "torch.from_numpy(" + input_name(index) + ")" +
           (view.dtype == DType::bf16 ? ".view(torch.bfloat16)" : "");
  }

  const Program& program_;
  std::map<std::string, std::string> definitions_;
};

std::string heading_of(const Program& program, const std::string& library) {
  const Variants& variants = program.variants;
  std::string text;
  if (variants.isa != "native")
    text =
        "import os\n\nos.environ[\"ATEN_CPU_CAPABILITY\"] = " + string_literal(variants.isa) + "\n";
  text += "import torch\n\n";
  if (!library.empty()) text += "torch.ops.load_library(" + string_literal(library) + ")\n";
  text += "torch.set_num_threads(" + std::to_string(variants.threads) + ")\n";
  if (!variants.uses_onednn)
    text += "torch.backends.mkldnn.enabled = False\ntorch.backends.nnpack.set_flags(False)\n";
  if (!variants.uses_flash_attention)
    text += "torch.backends.cuda.enable_flash_sdp(False)  # The CPU heeds it too.\n";
  if (program.device == Device::meta && library.empty())
    text +=
        "# Python lays Meta kernels of its own over libtorch's, which this is about.\n"
        "torch._meta_registrations._meta_lib_dont_use_me_use_register_meta._destroy()\n";
  return text;
}

}  // namespace

shapefuzz::NativeCall python_of(const Program& program, const std::string& library) {
  return {heading_of(program, library), Writer(program).body(),
          "(RuntimeError, IndexError, ValueError, TypeError)"};
}

}  // namespace kernels::pytorch
