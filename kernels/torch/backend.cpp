#include "kernels/torch/backend.hpp"

#include "kernels/torch/execute.hpp"
#include "kernels/torch/process.hpp"
#include "kernels/torch/python.hpp"

namespace kernels::pytorch {
namespace {

// Returns the message's first line, with any quoted path cut down to its file name.
std::string gist_of(std::string message) {
  message.resize(std::min(message.find('\n'), message.size()));
  const std::size_t path = message.find("\"/");
  if (path == std::string::npos) return message;
  const std::size_t file = message.rfind('/', message.find('"', path + 1));
  return message.erase(path + 1, file - path);
}

[[noreturn]] void leave(const Program& program, const Refusal& refusal) {
  if (program.limit() != nullptr) program.call.unsupported(program.limit());
  if (refusal.is_not_implemented) program.call.unsupported(gist_of(refusal.message).c_str());
  program.call.reject(gist_of(refusal.message).c_str());
}

}  // namespace

RecipeBackend& RecipeBackend::make(std::string_view signature, Recipe recipe, std::string library) {
  static auto& backends = *new std::deque<RecipeBackend>;
  return backends.emplace_back(RecipeBackend(signature, std::move(recipe), std::move(library)));
}

Program RecipeBackend::program_for(Call& call, Device device) const {
  Program program(call, variants_of(call, words_), device, words_.has_symbol("backward"));
  configure(program.variants);
  recipe_(program);
  return program;
}

void RecipeBackend::run(Call& call) {
  const Program program = program_for(call, Device::cpu);
  if (const std::optional<Refusal> refusal = execute(program)) leave(program, *refusal);
}

void check_meta_device(const char* target) {
  // libtorch has no Meta kernel for many operators, and those that it has skip some checks.
  shapefuzz::register_backend_inference(target, shapefuzz::Inference::partial);
}

void RecipeBackend::infer_shapes(Call& call) {
  // Give up after this many cases in a row find no Meta kernel, since that error takes longer to
  // raise than most cases take to run.
  constexpr int max_misses = 16;
  if (!call.has_output_shapes() || !variants_of(call, words_).checks_meta ||
      meta_misses_in_a_row_ == max_misses)
    return;
  const Program program = program_for(call, Device::meta);
  const std::optional<Refusal> refusal = execute(program);
  meta_misses_in_a_row_ = refusal && refusal->is_not_implemented ? meta_misses_in_a_row_ + 1 : 0;
  // Report a refusal here only if the CPU accepts the case. Otherwise `run` will report it.
  if (refusal && !refusal->is_not_implemented && program.limit() == nullptr &&
      !is_refused(program_for(call, Device::cpu)))
    leave(program, *refusal);
}

const char* RecipeBackend::version() { return library_version(); }

void RecipeBackend::write_call(Call& call, shapefuzz::NativeCall& source) {
  source = python_of(program_for(call, Device::cpu), library_);
}

void RecipeBackend::write_inference(Call& call, shapefuzz::NativeCall& source) {
  source = python_of(program_for(call, Device::meta), library_);
}

}  // namespace kernels::pytorch
