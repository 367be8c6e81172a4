#include "kernels/torch/schemas.hpp"

#include <ATen/core/dispatch/Dispatcher.h>

#include <algorithm>
#include <map>

#include <shapefuzz/backend.hpp>

namespace kernels::pytorch {
namespace {

using Kind = Parameter::Kind;

Kind kind_of(const c10::Type& type) {
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wswitch-enum"  // The library has many more.
  switch (type.kind()) {
    case c10::TypeKind::OptionalType: return kind_of(*type.containedType(0));
    case c10::TypeKind::TensorType: return Kind::tensor;
    case c10::TypeKind::IntType:
    case c10::TypeKind::SymIntType: return Kind::integer;
    case c10::TypeKind::FloatType: return Kind::real;
    case c10::TypeKind::BoolType: return Kind::flag;
    case c10::TypeKind::NumberType: return Kind::number;
    case c10::TypeKind::StringType: return Kind::text;
    case c10::TypeKind::ListType: {
      const Kind item = kind_of(*type.containedType(0));
      return item == Kind::tensor    ? Kind::tensors
             : item == Kind::integer ? Kind::integers
                                     : Kind::other;
    }
    default: return Kind::other;
  }
#pragma clang diagnostic pop
}

std::vector<Parameter> described(const std::vector<c10::Argument>& arguments) {
  std::vector<Parameter> parameters;
  parameters.reserve(arguments.size());
  for (const c10::Argument& argument : arguments) {
    const c10::AliasInfo* alias = argument.alias_info();
    parameters.push_back(
        {.name = argument.name(),
         .kind = kind_of(*argument.real_type()),
         .is_optional = argument.type()->kind() == c10::TypeKind::OptionalType,
         .has_optional_items = *argument.type() == *c10::ListType::ofOptionalTensors(),
         .is_mutable = alias != nullptr && alias->isWrite(),
         .is_keyword_only = argument.kwarg_only(),
         .has_default = argument.default_value().has_value()});
  }
  return parameters;
}

std::string without_overload(const std::string& name) { return name.substr(0, name.find('.')); }

// Finds the overload of `name` that takes the parameters of `plain`, followed by `outs` tensors to
// write to.
std::optional<Operator> find_form(const Operator& plain, const std::string& name,
                                  std::size_t outs) {
  const auto are_alike = [](const Parameter& a, const Parameter& b) {
    return a.name == b.name && a.kind == b.kind;
  };
  for (const std::string& overload : names_starting(name)) {
    if (without_overload(overload) != name) continue;
    std::optional<Operator> form = find_operator(overload);
    if (form && form->parameters.size() == plain.parameters.size() + outs &&
        std::equal(plain.parameters.begin(), plain.parameters.end(), form->parameters.begin(),
                   are_alike) &&
        (outs == 0 ? form->parameters.front() : form->parameters.back()).is_mutable)
      return form;
  }
  return std::nullopt;
}

const Operator* remembered_form(const Operator& plain, const char* suffix, std::size_t outs) {
  static std::map<std::pair<const Operator*, std::size_t>, std::optional<Operator>> forms;
  const auto [entry, is_new] = forms.try_emplace({&plain, outs});
  if (is_new) entry->second = find_form(plain, without_overload(plain.name) + suffix, outs);
  return entry->second ? &*entry->second : nullptr;
}

}  // namespace

std::optional<Operator> find_operator(const std::string& name) {
  const std::string base = without_overload(name);
  const std::string overload = name.substr(std::min(base.size() + 1, name.size()));
  const std::optional<c10::OperatorHandle> handle =
      c10::Dispatcher::singleton().findSchema({base, overload == "default" ? "" : overload});
  if (!handle) return std::nullopt;
  return Operator{.name = name,
                  .schema = c10::toString(handle->schema()),
                  .parameters = described(handle->schema().arguments()),
                  .returns = described(handle->schema().returns()),
                  .has_meta_kernel = handle->hasKernelForDispatchKey(c10::DispatchKey::Meta),
                  .handle = std::make_shared<c10::OperatorHandle>(*handle)};
}

std::vector<std::string> names_starting(const std::string& prefix) {
  std::vector<std::string> names;
  for (const c10::OperatorName& known : c10::Dispatcher::singleton().getAllOpNames()) {
    if (known.name.starts_with(prefix)) names.push_back(c10::toString(known));
  }
  std::ranges::sort(names);
  return names;
}

const Operator& aten_operator(std::string_view name) {
  static std::map<std::string, Operator, std::less<>> known;
  if (const auto found = known.find(name); found != known.end()) return found->second;
  const std::string full_name = std::string("aten::").append(name);
  std::optional<Operator> op = find_operator(full_name);
  if (!op) shapefuzz::stop_run(("this PyTorch has no " + full_name).c_str());
  return known.emplace(name, std::move(*op)).first->second;
}

const Operator* in_place_form(const Operator& plain) { return remembered_form(plain, "_", 0); }

const Operator* out_form(const Operator& plain) { return remembered_form(plain, "", 1); }

}  // namespace kernels::pytorch
