#include "targets/toolchain/nvcc_flags.hpp"

#include <algorithm>
#include <array>
#include <sstream>

namespace shapefuzz {
namespace {

// These flags choose a GPU or tune the code for it, which means nothing to the simulator.
constexpr auto ignored_with_a_value = std::to_array<std::string_view>({"-arch",
                                                                       "--gpu-architecture",
                                                                       "-code",
                                                                       "--gpu-code",
                                                                       "-gencode",
                                                                       "--generate-code",
                                                                       "-rdc",
                                                                       "--relocatable-device-code",
                                                                       "-Xptxas",
                                                                       "--ptxas-options",
                                                                       "-Xcudafe",
                                                                       "-Xfatbin",
                                                                       "-maxrregcount",
                                                                       "--maxrregcount",
                                                                       "--threads",
                                                                       "-default-stream",
                                                                       "--default-stream",
                                                                       "-cudart",
                                                                       "--cudart",
                                                                       "-fmad",
                                                                       "--fmad",
                                                                       "-ftz",
                                                                       "--ftz",
                                                                       "-prec-div",
                                                                       "--prec-div",
                                                                       "-prec-sqrt",
                                                                       "--prec-sqrt",
                                                                       "-diag-suppress",
                                                                       "--diag-suppress",
                                                                       "-ccbin",
                                                                       "--compiler-bindir"});

// These flags take no value. They are listed without dashes, as nvcc takes most with one or two.
constexpr auto ignored = std::to_array<std::string_view>(
    {"G", "device-debug", "lineinfo", "generate-line-info", "dc", "device-c", "extended-lambda",
     "expt-extended-lambda", "expt-relaxed-constexpr", "forward-unknown-to-host-compiler",
     "allow-unsupported-compiler", "Wno-deprecated-gpu-targets", "restrict",
     "extra-device-vectorization"});

constexpr auto toolkit_libraries = std::to_array<std::string_view>(
    {"cuda", "cudart", "cudadevrt", "culibos", "cublas", "cublasLt", "curand", "cudnn", "cufft",
     "cusparse", "cusolver", "nvToolsExt"});

bool is_among(std::string_view word, const auto& words) {
  return std::ranges::count(words, word) != 0;
}

bool is_for_the_host_compiler(std::string_view name) {
  return name == "-Xcompiler" || name == "--compiler-options";
}

}  // namespace

bool nvcc_flag_takes_a_value(std::string_view flag) {
  return is_among(flag, ignored_with_a_value) || is_for_the_host_compiler(flag);
}

bool translate_nvcc_flag(const Flags& words, Flags& for_all_files, Flags& for_cuda_files) {
  const std::string& flag = words.front();
  const std::string name = flag.substr(0, flag.find('='));
  const std::string bare = name.substr(std::min(name.find_first_not_of('-'), name.size()));
  if (is_for_the_host_compiler(name)) {
    std::string list = words.size() > 1 ? words[1] : flag.substr(name.size() + 1);
    std::ranges::replace(list, ',', ' ');
    std::istringstream each(list);
    for (std::string word; each >> word;) for_all_files.push_back(word);
    return true;
  }
  if (bare == "use_fast_math") {
    for_cuda_files.emplace_back("-fgpu-approx-transcendentals");
    return true;
  }
  return is_among(name, ignored_with_a_value) || is_among(bare, ignored);
}

bool names_a_toolkit_library(std::string_view flag) {
  std::string name = Path(flag).filename();
  if (!name.starts_with("-l") && !name.starts_with("lib")) return false;
  name.erase(0, name.starts_with("-l") ? 2 : 3);
  return is_among(name.substr(0, std::min(name.find('.'), name.find("_static"))),
                  toolkit_libraries);
}

}  // namespace shapefuzz
