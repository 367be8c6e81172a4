// Calls a user's custom operator, with each argument of its schema taken from the signature.
// include/shapefuzz/torch.hpp has the rules.

#include <dlfcn.h>

#include <algorithm>
#include <filesystem>

#include "kernels/common/adapter.hpp"
#include "kernels/torch/backend.hpp"

namespace kernels::pytorch {
namespace {

using Kind = Parameter::Kind;
using Type = shapefuzz::AttributeView::Type;

// Pairs PyTorch's usual parameter names with ONNX's names for the same attributes.
constexpr std::pair<std::string_view, const char*> synonyms[] = {{"dim", "axis"},
                                                                 {"dim", "axes"},
                                                                 {"dims", "axes"},
                                                                 {"keepdim", "keepdims"},
                                                                 {"eps", "epsilon"}};

[[noreturn]] void stop(const shapefuzz::TargetDeclaration& target, const std::string& why) {
  const std::string place = std::string(target.file) + ":" + std::to_string(target.line);
  shapefuzz::stop_run((place + ": " + why).c_str());
}

bool is_read_only_tensor(const Parameter& parameter) {
  return parameter.kind == Kind::tensor && !parameter.is_mutable;
}

class CustomOperator {
 public:
  CustomOperator(const shapefuzz::TargetDeclaration& target, Operator op)
      : target_(target), words_(target.signature), op_(std::move(op)) {}

  void write(Program& p) const {
    Binding binding{inputs_of(p)};
    const auto read_only = std::ranges::count_if(op_.parameters, is_read_only_tensor);
    if (std::ranges::none_of(op_.parameters, [&](const Parameter& parameter) {
          return parameter.is_mutable && is_named_as_input(parameter);
        }))
      binding.unclaimed = static_cast<int64_t>(binding.inputs.size()) - read_only;
    Step step{&op_};
    for (const Parameter& parameter : op_.parameters) {
      const std::optional<Argument> argument = argument_for(p, parameter, binding);
      const bool is_in_turn = &parameter - op_.parameters.data() == step.arguments.size();
      if (argument && is_in_turn && !parameter.is_keyword_only) {
        step.arguments.push_back(*argument);
      } else if (argument) {
        step.keywords.emplace_back(parameter.name, *argument);
      }
    }
    if (binding.next < binding.inputs.size())
      misfit("it takes fewer tensors than there are inputs");

    Values outputs = fresh_results(p, p.add(std::move(step)));
    outputs.insert(outputs.end(), binding.written.begin(), binding.written.end());
    if (outputs.size() < p.call.output_count())
      misfit("it returns and writes fewer tensors than there are outputs");
    p.answer(outputs);
  }

 private:
  struct Binding {
    // The position in the case of each input of the signature, or nothing if the case omits it.
    std::vector<std::optional<int>> inputs;
    std::size_t next = 0;
    // The number of inputs beyond those that the read-only parameters need. Mutable ones take
    // these.
    int64_t unclaimed = 0;
    Values written;
  };

  [[noreturn]] void misfit(const std::string& why) const {
    stop(target_, op_.schema + " does not fit the signature: " + why);
  }

  bool is_named_as_input(const Parameter& parameter) const {
    return parameter.name == "self" || std::ranges::count(words_.inputs(), parameter.name) > 0;
  }

  std::vector<std::optional<int>> inputs_of(const Program& p) const {
    std::vector<std::optional<int>> inputs;
    for (const std::string& name : words_.inputs()) {
      std::optional<int>& found = inputs.emplace_back();
      for (int input = 0; p.call.has(name.c_str()) && input < p.call.input_count(); ++input) {
        if (p.call.input(input) == &p.call.tensor(name.c_str())) found = input;
      }
    }
    for (int input = 0; words_.inputs().empty() && input < p.call.input_count(); ++input)
      inputs.push_back(p.has(input) ? std::optional(input) : std::nullopt);
    return inputs;
  }

  // Returns the operator's results, except mutable arguments that it hands back. A returned list is
  // taken to hold all of the case's outputs.
  Values fresh_results(const Program& p, const Value& step) const {
    Values results;
    if (op_.returns.size() == 1 && op_.returns[0].kind == Kind::tensors) {
      for (int part = 0; part < p.call.output_count(); ++part) results.push_back(step[part]);
    }
    for (int part = 0; part < op_.returns.size(); ++part) {
      if (op_.returns[part].kind == Kind::tensor && !op_.returns[part].is_mutable)
        results.push_back(op_.returns.size() == 1 ? step : step[part]);
    }
    return results;
  }

  // Returns the argument for a parameter, or nothing if it is left to its default.
  std::optional<Argument> argument_for(Program& p, const Parameter& parameter,
                                       Binding& binding) const {
    std::optional<Argument> argument =
        parameter.kind == Kind::tensors  ? remaining_inputs(p, parameter, binding)
        : parameter.kind != Kind::tensor ? setting_for(p, parameter)
        : parameter.is_mutable           ? written_tensor(p, parameter, binding)
                                         : next_input(p, binding);
    if (argument || parameter.has_default) return argument;
    if (parameter.is_optional) return None();
    const bool is_tensor = parameter.kind == Kind::tensor;
    misfit("nothing gives '" + parameter.name + "', which needs " +
           (!is_tensor             ? "a default, or an attribute, symbol or variant of that name"
            : parameter.is_mutable ? "an output"
                                   : "an input that is always there"));
  }

  static std::optional<Argument> next_input(Program& p, Binding& binding) {
    if (binding.next == binding.inputs.size()) return std::nullopt;
    const std::optional<int> input = binding.inputs[binding.next++];
    return input ? std::optional<Argument>(p.in(*input)) : std::nullopt;
  }

  // Fills a list parameter with the remaining inputs, except those that later tensor parameters
  // need.
  std::optional<Argument> remaining_inputs(Program& p, const Parameter& list,
                                           Binding& binding) const {
    if (list.is_mutable) misfit("'" + list.name + "' is a mutable list, which is not supported");
    const auto later =
        std::count_if(&list, op_.parameters.data() + op_.parameters.size(), is_read_only_tensor);
    Values values;
    while (binding.next + later < binding.inputs.size()) {
      if (const std::optional<Argument> input = next_input(p, binding))
        values.push_back(std::get<Value>(*input));
    }
    if (list.has_optional_items) return OptionalValues(values.begin(), values.end());
    return values;
  }

  std::optional<Argument> written_tensor(Program& p, const Parameter& parameter,
                                         Binding& binding) const {
    if (is_named_as_input(parameter) || binding.unclaimed-- > 0) {
      const std::optional<Argument> input = next_input(p, binding);
      if (!input) return std::nullopt;
      const Value given = std::get<Value>(*input);
      // Only the input that is declared in place may change.
      const bool is_in_place = given.source == Value::Source::input && p.runs_in_place(given.index);
      return binding.written.emplace_back(is_in_place ? given : p.aten("clone", {given}));
    }
    const auto index = static_cast<int>(fresh_results(p, {}).size() + binding.written.size());
    if (index >= p.call.output_count()) return std::nullopt;
    for (int input = 0; index == 0 && input < p.call.input_count(); ++input) {
      if (p.runs_in_place(input)) return binding.written.emplace_back(p.in(input));
    }
    return binding.written.emplace_back(Value{Value::Source::output, index});
  }

  std::optional<Argument> setting_for(const Program& p, const Parameter& parameter) const {
    if (std::optional<Argument> argument = setting_named(p, parameter.name.c_str(), parameter))
      return argument;
    for (const auto& [theirs, ours] : synonyms) {
      if (parameter.name != theirs) continue;
      if (std::optional<Argument> argument = setting_named(p, ours, parameter)) return argument;
    }
    return std::nullopt;
  }

  std::optional<Argument> setting_named(const Program& p, const char* name,
                                        const Parameter& parameter) const {
    Call& call = p.call;
    // An attribute that the signature does not write still has its default.
    std::optional<Type> stated;
    for (int index = 0; index < call.attribute_count(); ++index) {
      const shapefuzz::AttributeView attribute = call.attribute_at(index);
      if (attribute.name == std::string_view(name)) stated = attribute.type;
    }
    const bool is_symbol = !stated && !words_.has_setting(name);
    if (is_symbol ? !words_.has_symbol(name) : !call.has(name)) return std::nullopt;
    const auto integer = [&] { return is_symbol ? call[name] : call.attr(name); };
    const auto real = [&] {
      return is_symbol ? static_cast<double>(call[name]) : call.attr<double>(name);
    };
    switch (parameter.kind) {
      case Kind::integer: return integer();
      case Kind::flag: return integer() != 0;
      case Kind::real: return real();
      case Kind::number:
        return real() == std::trunc(real()) && std::fabs(real()) < 0x1p53 && !is_float(p.dtype())
                   ? Argument(static_cast<int64_t>(real()))
                   : real();
      case Kind::text: return call.attr_text(name);
      case Kind::integers:
        return is_symbol || stated == Type::integer ? DimList{integer()} : p.list(name);
      case Kind::tensor:
      case Kind::tensors:
      case Kind::other: misfit("'" + parameter.name + "' has a type that a signature cannot give");
    }
  }

  shapefuzz::TargetDeclaration target_;
  SignatureWords words_;
  Operator op_;
};

void load_library(const shapefuzz::TargetDeclaration& target) {
  const std::filesystem::path file = std::filesystem::absolute(target.hosted.library);
  if (!std::filesystem::exists(file))
    stop(target, "there is no " + file.string() + "; the path is taken from the working folder");
  if (dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL) == nullptr) {
    const std::string error = dlerror();
    stop(target, error + "; is it built against the PyTorch that shapefuzz has?");
  }
}

Operator registered_operator(const shapefuzz::TargetDeclaration& target) {
  const std::string name = target.hosted.name;
  if (std::optional<Operator> op = find_operator(name)) return std::move(*op);
  std::string others;
  for (const std::string& other : names_starting(name.substr(0, name.find("::")) + "::"))
    others.append(others.empty() ? "; it has " : ", ").append(other);
  stop(target,
       std::string(target.hosted.library) + " registers no operator " + name +
           (others.empty() ? "; a name is written NAMESPACE::NAME or NAMESPACE::NAME.OVERLOAD"
                           : others));
}

shapefuzz::Backend& open(const shapefuzz::TargetDeclaration& target) {
  load_library(target);
  Operator op = registered_operator(target);
  const bool has_meta_kernel = op.has_meta_kernel;
  RecipeBackend& backend = RecipeBackend::make(
      target.signature,
      [custom = CustomOperator(target, std::move(op))](Program& p) { custom.write(p); },
      target.hosted.library);
  if (has_meta_kernel) check_meta_device(target.name);
  return backend;
}

[[gnu::constructor]] void register_host() {
  const auto fill_in = [](void* /*user*/, shapefuzz_target* target) {
    shapefuzz::TargetDeclaration declared = {
        target->name, target->signature,
        target->file, target->line,
        nullptr,      {target->host, target->hosted_library, target->hosted_name}};
    declared.backend = &open(declared);
    *target = library_target(declared);
  };
  shapefuzz_register_host(fill_in, nullptr);
}

}  // namespace
}  // namespace kernels::pytorch
