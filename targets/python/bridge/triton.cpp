// Lets Python load and launch kernels in the Triton simulator.

#include <dlfcn.h>

#include <map>
#include <sstream>

#include "support/os/files.hpp"
#include "support/os/process.hpp"
#include "targets/python/bridge/bridge.hpp"
#include "targets/python/bridge/words.hpp"
#include "tritonsim/simulator.hpp"

namespace shapefuzz::python {
namespace {

using LoadedKernel = std::shared_ptr<const tritonsim::Kernel>;

Frame frame_of(const tritonsim::Kernel& kernel, const tritonsim::Site& site) {
  return {name_of(kernel), site.file, site.line, site.column};
}

// What the test that is running has declared about its Triton kernels.
struct Allowances {
  bool masked_zeros = false;
  // Each is the end of a path, with or without ":LINE".
  std::vector<std::string> races;
} allowances;

// A lane that is unset is neither 0 nor NaN, since a kernel may rightly multiply it by 0.
int unset_value(const tritonsim::Kernel& kernel, const tritonsim::Site& site,
                tritonsim::Unset why) {
  const bool is_masked = why == tritonsim::Unset::masked;
  const bool assumes_zeros = state().call != nullptr && state().call->assumes_zeros();
  if (is_masked && (allowances.masked_zeros || assumes_zeros)) return 0;
  const UnsetSource source = {
      frame_of(kernel, site),
      is_masked
          ? "lanes that this line leaves unset, as a masked load with no `other` does (masked_zeros=True makes them 0)"
          : "lanes that this line gathers from out of range",
      is_masked};
  return state().call != nullptr && state().call->poison_for(source) != nan_poison ? -7 : 12;
}

bool allows_race(const tritonsim::Site& site) {
  for (const std::string& place : allowances.races) {
    if (("/" + site.file).ends_with("/" + place) ||
        fmt::format("/{}:{}", site.file, site.line).ends_with("/" + place))
      return true;
  }
  // A site lasts as long as its kernel, and so as the process.
  static std::map<const tritonsim::Site*, bool> answers;
  const auto [entry, is_new] = answers.try_emplace(&site);
  if (is_new)
    entry->second = source_line_at({"", site.file, site.line}).find("shapefuzz: allow-race") !=
                    std::string::npos;
  return entry->second;
}

// The words are the grid, the number of warps, the number of tensors, each tensor, and then the
// integer arguments. A tensor is its address, its element size, its rank, its dims and its strides.
tritonsim::LaunchSetup setup_from(const tritonsim::Kernel& kernel, Words words,
                                  const double* reals) {
  tritonsim::LaunchSetup setup{.grid = {words.take(), words.take(), words.take()},
                               .warps = static_cast<int>(words.take()),
                               .call = state().device_call};
  setup.tensors.resize(words.take());
  for (tritonsim::TensorArgument& tensor : setup.tensors) {
    tensor.data = reinterpret_cast<std::byte*>(words.take());
    tensor.element_size = words.take();
    const int64_t rank = words.take();
    std::ranges::copy(words.take(rank), std::back_inserter(tensor.dims));
    std::ranges::copy(words.take(rank), std::back_inserter(tensor.strides));
  }
  for (const tritonsim::Definition& parameter : parameters_of(kernel)) {
    if (parameter.type.is_pointer) continue;
    setup.numbers.push_back(is_float(parameter.type.dtype) ? tritonsim::lane_of(*reals++)
                                                           : tritonsim::lane_of(words.take()));
  }
  setup.unset_value = std::bind_front(unset_value, std::cref(kernel));
  setup.may_race = allows_race;
  return setup;
}

tritonsim::Assembly assembly_built_by(const char* builder, const std::string& text,
                                      const std::string& constraints) {
  if (!exists(Path(builder)))
    throw tritonsim::Unsupported("inline assembly, in a shapefuzz without the CUDA simulator,");
  static std::map<std::string, CommandResult> built;
  const auto [entry, is_new] = built.try_emplace(constraints + " " + text);
  if (is_new) entry->second = run_command({builder, "--assembly", text, constraints});
  std::string_view last_line = entry->second.output;
  if (last_line.ends_with('\n')) last_line.remove_suffix(1);
  last_line.remove_prefix(last_line.rfind('\n') + 1);
  if (entry->second.exit_code != 0) throw tritonsim::Unsupported(std::string(last_line));
  void* library = dlopen(std::string(last_line).c_str(), RTLD_LAZY | RTLD_LOCAL);
  if (library == nullptr)
    throw tritonsim::Unsupported(fmt::format("inline assembly ({})", dlerror()));
  return reinterpret_cast<tritonsim::Assembly>(dlsym(library, "run_assembly"));
}

void end_call_for(const tritonsim::Kernel& kernel, const tritonsim::Fault& fault) {
  if (state().call == nullptr)
    fail("{}:{}: {} failed outside any test: {}", fault.site.file, fault.site.line, name_of(kernel),
         fault.message);
  CallEnding ending{CallEnding::How::failed, failure_kind_of(fault.kind), fault.message};
  if (fault.site.line > 0) ending.sites.push_back(frame_of(kernel, fault.site));
  if (fault.other_site) ending.sites.push_back(frame_of(kernel, *fault.other_site));
  state().call->record_ending(std::move(ending));
}

}  // namespace

// The kernel lasts as long as the process. `builder` is the program of targets/python/extension.
SHAPEFUZZ_FOR_PYTHON const LoadedKernel* shapefuzz_python_load_triton(const char* ttir,
                                                                      const char* builder) try {
  return new LoadedKernel(
      tritonsim::load_kernel(ttir, std::bind_front(assembly_built_by, builder)));
} catch (const tritonsim::Unsupported& unsupported) {
  state().observer->cannot_continue(unsupported.what());
  return nullptr;
}

// `races` has a place on each line.
SHAPEFUZZ_FOR_PYTHON void shapefuzz_python_allow(bool masked_zeros, const char* races) {
  allowances = {masked_zeros};
  std::istringstream lines(races);
  for (std::string line; std::getline(lines, line);) allowances.races.push_back(line);
}

SHAPEFUZZ_FOR_PYTHON bool shapefuzz_python_uses_addresses(const LoadedKernel* kernel) {
  return uses_addresses(**kernel);
}

// Returns false if the call must end now.
SHAPEFUZZ_FOR_PYTHON bool shapefuzz_python_launch(const LoadedKernel* kernel, const int64_t* words,
                                                  const double* reals) {
  bool has_faulted = false;
  return keeping_exceptions([&] {
           state().observer->interpreting(work_per_triton_launch);
           try {
             launch(**kernel, setup_from(**kernel, Words(words), reals));
           } catch (const tritonsim::Unsupported& unsupported) {
             state().observer->cannot_continue(unsupported.what());
           } catch (const tritonsim::Fault& fault) {
             end_call_for(**kernel, fault);
             has_faulted = true;
           }
         }) &&
         !has_faulted;
}

}  // namespace shapefuzz::python
