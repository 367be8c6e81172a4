#include "targets/toolchain/pytorch.hpp"

#include <regex>
#include <set>
#include <sstream>

#include "support/base/error.hpp"
#include "targets/toolchain/cache.hpp"
#include "targets/toolchain/cuda_steps.hpp"

namespace shapefuzz {
namespace {

constexpr const char* main_library = "libtorch_cpu.so";
constexpr const char* device_library = "libshapefuzz_torch.so";

// Reads a file and the headers that it names in quotes, without a preprocessor, since that would
// already need PyTorch's flags.
class Mentions {
 public:
  explicit Mentions(const Flags& flags) {
    for (const Flags& flag : group_flags(flags)) {
      if (flag[0].starts_with("-I"))
        folders_.emplace_back(flag.size() > 1 ? flag[1] : flag[0].substr(2));
    }
  }

  void read(const Path& file) {
    if (!seen_.insert(canonical(file)).second) return;
    static const std::regex include(R"re(^\W*#\s*include\s*([<"])([^>"]+))re");
    std::istringstream lines(read_file(file));
    for (std::string line; std::getline(lines, line);) {
      has_kernel |= line.find("SHAPEFUZZ_KERNEL") != std::string::npos;
      std::smatch match;
      if (line.find("include") == std::string::npos || line.starts_with("//") ||
          !std::regex_search(line, match, include))
        continue;
      includes_torch |= match[2] == "shapefuzz/torch.hpp";
      if (match[1] == '"') read_header(match.str(2), file.parent_path());
    }
  }

  bool has_kernel = false;
  bool includes_torch = false;

 private:
  void read_header(const Path& name, const Path& beside) {
    if (is_regular_file(beside / name)) return read(beside / name);
    for (const Path& folder : folders_) {
      if (is_regular_file(folder / name)) return read(folder / name);
    }
  }

  std::vector<Path> folders_;
  std::set<Path> seen_;
};

}  // namespace

// A wheel and a libtorch archive have their own lib and include folders. conda's package links to
// those of its environment.
PyTorch::PyTorch(const Path& library_folder)
    : library_folder_(canonical(library_folder / main_library).parent_path()) {}

std::optional<PyTorch> PyTorch::needed_by(const BuildArguments& arguments, const Path& python) {
  Mentions mentions(arguments.cpp_flags);
  for (const Path& source : arguments.sources) mentions.read(source);
  if (!mentions.has_kernel || !mentions.includes_torch) return std::nullopt;

  for (const Path& folder : arguments.library_folders) {
    if (exists(folder / main_library)) return PyTorch(folder);
  }
  // This does not import PyTorch, which takes seconds.
  const CommandResult found = run_command(
      {python, "-W", "ignore", "-c",
       "from importlib.util import find_spec; print(find_spec('torch').origin, end='')"});
  const Path folder = Path(found.output).parent_path() / "lib";
  if (found.exit_code == 0 && exists(folder / main_library)) return PyTorch(folder);
  fail(
      "<shapefuzz/torch.hpp> needs PyTorch, and {} has none. Set SHAPEFUZZ_PYTHON to a Python that "
      "has it, or pass -L with libtorch's lib folder after --",
      python.string());
}

bool PyTorch::has_cuda() const { return exists(library_folder_ / "libtorch_cuda.so"); }

Flags PyTorch::flags() const {
  const Path headers = library_folder_.parent_path() / "include";
  // A build without CUDA has all of its headers but the one that this macro leaves out.
  return {"-DC10_CUDA_NO_CMAKE_CONFIGURE_FILE",
          "-isystem",
          headers,
          "-isystem",
          headers / "torch/csrc/api/include",
          "-L" + library_folder_.string(),
          "-ltorch_cpu",
          "-lc10"};
}

Flags PyTorch::gpu_flags() const {
  if (!has_cuda())
    fail("--device gpu: the PyTorch in {} is not built for CUDA", library_folder_.string());
  Flags all = flags();
  append(all, {"-ltorch_cuda", "-lc10_cuda"});
  return all;
}

Path PyTorch::simulated_device(const Installation& installation) const {
  const Toolchain toolchain = {.installation = installation};
  if (toolchain.cuda_root.empty()) fail("cannot compile a PyTorch extension. {}", cuda_remedy());
  const Path sources = installation.library_folder() / "torch-device";
  Command command = {toolchain.clang,
                     "--ld-path=" + toolchain.linker.string(),
                     "-std=c++20",
                     "-O1",
                     "-w",
                     "-fPIC",
                     "-shared",
                     "-Wl,-Bsymbolic",
                     "-I",
                     sources};
  append(command, cuda_header_arguments(toolchain.cuda_root));
  append(command, flags());
  append(command, cuda_link_arguments(installation, false));
  append(command, {"-Xlinker", "-rpath=" + library_folder_.string(), "-Wl,--disable-new-dtags"});
  append(command, {fmt::format("-Wl,-soname={}", device_library), sources / "all.cpp"});
  const auto stages = [=](const Path& folder) {
    Command build = command;
    append(build, {"-MD", "-MF", folder / "device.d", "-o", folder / device_library});
    return std::vector<Stage>{{build}};
  };
  CacheEntry entry = Cache{.folder = user_cache_folder()}.get(
      {.purpose = "connect PyTorch to the CUDA simulator", .stages = stages});
  hold_until_exit(std::move(entry.lock));
  return entry.folder / device_library;
}

Module compile_with_pytorch(const Installation& installation, const PyTorch& pytorch,
                            BuildArguments arguments, Instrumentation instrumentation) {
  if (arguments.has_cuda()) {
    // The simulated device comes first, since a CUDA build's libraries define the same functions.
    std::erase_if(arguments.link_flags, [](const std::string& flag) {
      return flag == "-ltorch" || flag == "-ltorch_cuda" || flag == "-lc10_cuda";
    });
    const Path device = pytorch.simulated_device(installation);
    arguments.link_flags.insert(arguments.link_flags.begin(), device);
    arguments.library_folders.push_back(device.parent_path());
  }
  arguments.add(pytorch.flags());
  if (instrumentation.sanitizer == Sanitizer::memory)
    fail("--sanitizer memory needs all code to be instrumented, and PyTorch is not");
  // PyTorch refuses to register an operator twice.
  instrumentation.has_one_copy = true;
  Module module = compile_module(installation, arguments, instrumentation);
  module.environment.insert(module.environment.end(), {"OMP_NUM_THREADS=1", "MKL_NUM_THREADS=1"});
  return module;
}

}  // namespace shapefuzz
