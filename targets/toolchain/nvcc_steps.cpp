#include "targets/toolchain/nvcc_steps.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "targets/toolchain/nvcc_flags.hpp"

namespace shapefuzz {
namespace {

// Returns whether the simulator's build decides this in the user's place, or has no use for it.
bool is_left_out(const std::string& flag) {
  return names_architectures(flag) || flag == "-G" ||
         starts_with_any(flag, {"-rdc", "--relocatable-device-code", "-dc", "--device-", "-ccbin",
                                "--compiler-bindir", "-std", "-l", "-L", "-W", "-Xlinker"});
}

}  // namespace

Path find_nvcc(const Toolchain& toolchain) {
  // PATH is not searched, since another toolkit's nvcc would need other headers and another
  // libcudart than those that shapefuzz was built with. Debian keeps its toolkit's programs with
  // the system's.
  const Path nvcc = toolchain.cuda_root == "/usr/lib/cuda" ? Path("/usr/bin/nvcc")
                                                           : toolchain.cuda_root / "bin/nvcc";
  return !toolchain.cuda_root.empty() && exists(nvcc) ? nvcc : Path();
}

bool is_safe_for_nvcc(const std::string& word) {
  return word.find_first_of("$`\"\\") == std::string::npos;
}

std::string why_unsafe_for_nvcc(const std::string& word) {
  return fmt::format("nvcc cannot take {}, since it has a $, a backquote, a quote or a backslash",
                     word);
}

NvccSteps::NvccSteps(Toolchain toolchain, Path source, BuildArguments arguments)
    : toolchain_(std::move(toolchain)),
      source_(std::move(source)),
      arguments_(std::move(arguments)) {}

std::string NvccSteps::obstacle(const Path& folder) const {
  if (find_nvcc(toolchain_).empty())
    return fmt::format("there is no nvcc in the CUDA toolkit at {}", toolchain_.cuda_root.string());
  const Command command = split(standards().front(), folder);
  const auto unsafe = std::ranges::find_if_not(command, is_safe_for_nvcc);
  return unsafe == command.end() ? "" : why_unsafe_for_nvcc(*unsafe);
}

std::vector<std::string> NvccSteps::standards() const {
  const auto given =
      std::ranges::find_if(arguments_.cpp_flags.rbegin(), arguments_.cpp_flags.rend(),
                           [](const std::string& flag) { return flag.starts_with("-std="); });
  // nvcc has no GNU dialects.
  if (given != arguments_.cpp_flags.rend()) return {"-std=c" + given->substr(given->find("++"))};
  // The second is nvcc's own default, which leaves names such as `lerp` free.
  return {"-std=c++20", "-std=c++17"};
}

Command NvccSteps::split(const std::string& standard, const Path& folder) const {
  Command command = compile(standard, "compute_", source_);
  append(command, {"--cuda", "--keep", "--keep-dir", folder, "-MD", "-MF", folder / "nvcc.d", "-o",
                   folder / "host.ii"});
  return command;
}

Path NvccSteps::ptx_in(const Path& folder) const {
  return folder / source_.filename().replace_extension(".ptx");
}

Command NvccSteps::count_registers(const std::string& standard, const Path& log,
                                   const Path& ptx) const {
  Command command = {"/bin/sh", "-c", R"("$@" >"$0" 2>&1 || true)", log};
  append(command, compile(standard, "sm_", ptx.empty() ? source_ : ptx));
  append(command, {"--cubin", "-Xptxas=-v", "-o", log.string() + ".cubin"});
  return command;
}

Command NvccSteps::compile(const std::string& standard, const char* code_prefix,
                           const Path& input) const {
  Command command = {find_nvcc(toolchain_), "-ccbin", toolchain_.clang,
                     "-allow-unsupported-compiler", "-forward-unknown-to-host-compiler", "-w",
                     "-lineinfo", "--extended-lambda", "--expt-relaxed-constexpr", standard,
                     // With -arch, sm_90a would be compiled for sm_90 as well.
                     fmt::format("-gencode=arch=compute_{1},code={0}{1}", code_prefix,
                                 read_device_flags(arguments_.nvcc_flags).architecture),
                     "-I", toolchain_.installation.include_folder()};
  // nvcc refuses this keyword only when the host's compiler is clang.
  command.emplace_back("-Dregister=");
  for (const Flags& flag : group_flags(arguments_.nvcc_flags)) {
    if (!is_left_out(flag[0])) append(command, flag);
  }
  command.push_back(input);
  return command;
}

}  // namespace shapefuzz
