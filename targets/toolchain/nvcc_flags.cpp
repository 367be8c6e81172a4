#include "targets/toolchain/nvcc_flags.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <ranges>
#include <regex>
#include <sstream>

#include "support/base/error.hpp"
#include "support/text/words.hpp"

namespace shapefuzz {
namespace {

// nvcc's own flags are listed without dashes, as it takes most with one or two.
constexpr auto architecture_flags = std::to_array<std::string_view>(
    {"arch", "gpu-architecture", "code", "gpu-code", "gencode", "generate-code"});
constexpr auto others_with_a_value = std::to_array<std::string_view>(
    {"rdc", "relocatable-device-code", "Xptxas", "ptxas-options", "Xcudafe", "Xfatbin",
     "maxrregcount", "threads", "default-stream", "cudart", "fmad", "ftz", "prec-div", "prec-sqrt",
     "diag-suppress", "ccbin", "compiler-bindir"});
constexpr auto without_a_value = std::to_array<std::string_view>(
    {"G", "device-debug", "lineinfo", "generate-line-info", "dc", "device-c", "extended-lambda",
     "expt-extended-lambda", "expt-relaxed-constexpr", "forward-unknown-to-host-compiler",
     "allow-unsupported-compiler", "Wno-deprecated-gpu-targets", "restrict",
     "extra-device-vectorization", "use_fast_math"});

// Oldest first. cudasim/runtime/exec/limits.hpp describes them.
constexpr auto simulated_architectures =
    std::to_array<std::string_view>({"75", "80", "86", "87", "89", "90", "90a"});

constexpr auto toolkit_libraries = std::to_array<std::string_view>(
    {"cuda", "cudart", "cudadevrt", "culibos", "cublas", "cublasLt", "curand", "cudnn", "cufft",
     "cusparse", "cusolver", "nvToolsExt"});

bool is_among(std::string_view word, const auto& words) {
  return std::ranges::count(words, word) != 0;
}

// Returns "arch" for -arch=sm_80, and nothing for a word that is not a flag.
std::string_view bare_name(std::string_view flag) {
  const std::size_t start = std::min(flag.find_first_not_of('-'), flag.size());
  return start == 0 ? "" : flag.substr(start, flag.find('=') - start);
}

bool is_for_the_host_compiler(std::string_view name) {
  return name == "Xcompiler" || name == "compiler-options";
}

std::string newest_simulated(const std::string& named) {
  for (const std::string_view architecture : simulated_architectures | std::views::reverse) {
    const std::regex mention(fmt::format(R"((sm|compute)_{}\b|\ball(-major)?\b)", architecture));
    if (std::regex_search(named, mention)) return std::string(architecture);
  }
  fail(
      "the CUDA simulator has none of the architectures in '{}'. Pass -arch=sm_N, where N is one of {}",
      named, fmt::join(simulated_architectures, ", "));
}

}  // namespace

bool nvcc_flag_takes_a_value(std::string_view flag) {
  const std::string_view name = flag.find('=') == std::string_view::npos ? bare_name(flag) : "";
  return is_among(name, architecture_flags) || is_among(name, others_with_a_value) ||
         is_for_the_host_compiler(name);
}

bool translate_nvcc_flag(const Flags& words, Flags& for_host) {
  const std::string_view name = bare_name(words.front());
  if (is_for_the_host_compiler(name)) {
    std::string list = value_of_flag(words);
    std::ranges::replace(list, ',', ' ');
    std::istringstream each(list);
    for (std::string word; each >> word;) for_host.push_back(word);
    return true;
  }
  return is_among(name, architecture_flags) || is_among(name, others_with_a_value) ||
         is_among(name, without_a_value);
}

bool names_architectures(std::string_view flag) {
  return is_among(bare_name(flag), architecture_flags);
}

DeviceFlags read_device_flags(const Flags& nvcc_flags) {
  std::map<std::string, std::string, std::less<>> given;
  std::vector<std::string> architectures;
  for (const Flags& flag : group_flags(nvcc_flags)) {
    given[std::string(bare_name(flag[0]))] = value_of_flag(flag);
    if (names_architectures(flag[0])) architectures.push_back(value_of_flag(flag));
  }
  const auto setting = [&](const std::string& name, bool otherwise) {
    const auto found = given.find(name);
    if (found == given.end()) return otherwise;
    if (found->second != "true" && found->second != "false" && found->second != "1" &&
        found->second != "0")
      fail("-{} takes true or false, and was given '{}'", name, found->second);
    return found->second == "true" || found->second == "1";
  };
  const bool is_fast = given.contains("use_fast_math");
  DeviceFlags flags = {.names_an_architecture = !architectures.empty(),
                       .uses_fast_math = is_fast,
                       .flushes_subnormals = setting("ftz", is_fast),
                       .has_precise_division = setting("prec-div", !is_fast),
                       .has_precise_square_root = setting("prec-sqrt", !is_fast),
                       .contracts = setting("fmad", true)};
  if (const auto stream = given.find("default-stream"); stream != given.end()) {
    if (stream->second != "legacy" && stream->second != "null" && stream->second != "per-thread")
      fail("--default-stream takes legacy or per-thread, and was given '{}'", stream->second);
    flags.has_per_thread_stream = stream->second == "per-thread";
  }
  if (flags.names_an_architecture) flags.architecture = newest_simulated(join(architectures, " "));
  return flags;
}

bool names_a_toolkit_library(std::string_view flag) {
  std::string name = Path(flag).filename();
  if (!name.starts_with("-l") && !name.starts_with("lib")) return false;
  name.erase(0, name.starts_with("-l") ? 2 : 3);
  return is_among(name.substr(0, std::min(name.find('.'), name.find("_static"))),
                  toolkit_libraries);
}

}  // namespace shapefuzz
