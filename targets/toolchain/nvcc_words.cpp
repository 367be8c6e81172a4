#include "targets/toolchain/nvcc_words.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/os/repository.hpp"
#include "support/text/shell_text.hpp"
#include "support/text/words.hpp"
#include "targets/toolchain/nvcc_flags.hpp"
#include "targets/toolchain/nvcc_steps.hpp"

namespace shapefuzz {
namespace {

bool is_plain(const std::string& text) {
  return shell_text({text}) == text && text.find(',') == std::string::npos;
}

}  // namespace

std::string NvccWords::path(const Path& given) {
  const Path path = with_relative_paths({given})[0];
  if (is_plain(path)) return path;
  const std::string extension = path.extension();
  std::string link =
      fmt::format("\"$build/links/{}{}\"", links_.size(), is_plain(extension) ? extension : "");
  links_.push_back(fmt::format("ln -s {}{} {} || exit 2\n", path.is_relative() ? "\"$PWD\"/" : "",
                               shell_text({path}), link));
  return link;
}

std::string NvccWords::flags(const Flags& all, std::initializer_list<std::string_view> with_a_path,
                             std::initializer_list<std::string_view> others) {
  std::vector<std::string> kept;
  for (const Flags& flag : group_flags(all)) {
    if (starts_with_any(flag[0], others) && flag[0] != "-lineinfo")
      kept.push_back(shell_text(flag));
    for (const std::string_view name : with_a_path) {
      if (!flag[0].starts_with(name)) continue;
      const std::string value = flag.size() > 1 ? flag[1] : flag[0].substr(name.size());
      kept.push_back(fmt::format("{} {}", name, path(value)));
    }
  }
  return join(kept, " ");
}

std::string NvccWords::source(const Path& file) {
  if (is_plain(with_relative_paths({file})[0])) return path(file);
  // Headers that are beside the file are not beside its link.
  const std::string folder = path(file.parent_path());
  return fmt::format("-I {} {}", folder, path(file));
}

std::string NvccWords::preprocessor_flags(const BuildArguments& arguments) {
  return flags(arguments.cpp_flags, {"-I", "-isystem", "-include"}, {"-D", "-U"});
}

std::string NvccWords::device_flags(const BuildArguments& arguments) {
  Flags kept;
  const auto lacks = [&](auto is_it) { return std::ranges::none_of(kept, is_it); };
  for (const Flags& flag : group_flags(arguments.nvcc_flags)) {
    Flags for_host;
    const bool is_wanted = translate_nvcc_flag(flag, for_host) || flag[0].starts_with("-std=c++");
    // The script chooses for itself how to link.
    if (is_wanted && std::ranges::all_of(flag, is_safe_for_nvcc) &&
        !starts_with_any(flag[0], {"-rdc", "--relocatable-device-code", "-dc", "--device-c"}))
      append(kept, flag);
  }
  if (lacks(names_architectures)) kept.push_back("-arch=sm_" + DeviceFlags().architecture);
  if (lacks([](const std::string& flag) { return flag.starts_with("-std="); }))
    kept.emplace_back("-std=c++20");
  return shell_text(kept);
}

std::string NvccWords::libraries(const BuildArguments& arguments) {
  std::string words;
  for (const Path& file : arguments.linked_files) words += path(file) + " ";
  for (const Path& folder : arguments.library_folders)
    words += fmt::format("-Xlinker --disable-new-dtags,--no-as-needed -Xlinker -rpath={} ",
                         path(folder));
  return words + flags(arguments.nvcc_flags, {"-L"}, {"-l"});
}

std::string NvccWords::preparation() const {
  return "mkdir \"$build/links\" && ln -s \"$here\" \"$build/links/here\" || exit 2\n"
         "here=$build/links/here\n" +
         join(links_, "");
}

}  // namespace shapefuzz
