#include "targets/toolchain/launcher/project_flags.hpp"

#include <fmt/core.h>

#include <map>

#include "support/os/process.hpp"
#include "support/text/shell_text.hpp"
#include "targets/toolchain/locations.hpp"
#include "targets/toolchain/nvcc_flags.hpp"

namespace shapefuzz {
namespace {

bool is_about_the_output(const std::string& flag) {
  return !flag.starts_with('-') || flag == "-c" || flag == "-x" || flag == "-o" ||
         starts_with_any(flag,
                         {"-M", "-fdeps-", "-fmodule", "-save-temps", "--cuda-", "--offload-"});
}

bool is_ours_to_choose(const std::string& flag) {
  // clang-format off
  return !flag.starts_with("-Wp,") && starts_with_any(flag, {
      "-O", "-g", "-flto", "-fomit-frame-pointer", "-ffile-prefix-map", "-fdebug-prefix-map",
      "-W", "--W", "-pedantic", "-fdiagnostics-", "-fcolor-diagnostics",
      "-fPIE", "-fpie", "-fno-pic", "-fno-PIC", "-fno-pie", "-fno-PIE",
      "-fsanitize", "-fno-sanitize", "-fprofile", "-fcoverage", "-ftest-coverage", "--coverage", "-pg"});
  // clang-format on
}

bool clang_takes(const Flags& flag, const Flags& target_flags) {
  if (starts_with_any(flag[0], {"-I", "-D", "-U", "-i", "-std=", "-Xclang"})) return true;
  static std::map<Flags, bool> answers;
  const auto [answer, is_new] = answers.try_emplace(flag);
  if (is_new) {
    Command trial = {llvm_program("clang++"), "-fsyntax-only", "-x", "c++", "/dev/null"};
    append(trial, target_flags);
    append(trial, flag);
    answer->second = run_command(trial).exit_code == 0;
    if (!answer->second)
      fmt::print(stderr, "shapefuzz: leaving out {}, which clang does not take\n",
                 shell_text(flag));
  }
  return answer->second;
}

// Returns what to pass in place of one flag, which may be nothing.
Flags kept_of(const Flags& flag, const Flags& target_flags) {
  if (Flags for_host; translate_nvcc_flag(flag, for_host))
    return for_host.empty() ? flag : kept_compile_flags(for_host, target_flags);
  if (flag[0] == "-Ofast") return {"-ffast-math"};
  if (constexpr std::string_view joined = "-isystem="; flag[0].starts_with(joined))
    return {"-isystem", flag[0].substr(joined.size())};
  return is_about_the_output(flag[0]) || is_ours_to_choose(flag[0]) ||
                 !clang_takes(flag, target_flags)
             ? Flags()
             : flag;
}

}  // namespace

Flags kept_compile_flags(const Flags& words, const Flags& target_flags) {
  const std::vector<Flags> flags = group_flags(words);
  Flags kept;
  for (std::size_t index = 0; index < flags.size(); ++index) {
    // Drop a precompiled header and its path. The command also includes the header's source.
    if (flags[index].back() == "-include-pch") {
      ++index;
      continue;
    }
    append(kept, kept_of(flags[index], target_flags));
  }
  return kept;
}

bool is_kept_link_flag(const Flags& flag) {
  return starts_with_any(
      flag[0], {"-l", "-L", "-pthread", "-stdlib=", "-Wl,-rpath,", "-Wl,--wrap", "-Wl,--defsym",
                "-Wl,--allow-multiple-definition", "-Wl,--whole-archive", "-Wl,--no-whole-archive",
                "-Wl,--push-state", "-Wl,--pop-state", "-Wl,-B"});
}

}  // namespace shapefuzz
