#include "targets/toolchain/arguments.hpp"

#include <algorithm>
#include <array>
#include <string_view>

#include "support/base/error.hpp"
#include "targets/toolchain/fuzzer_file.hpp"
#include "targets/toolchain/nvcc_flags.hpp"

namespace shapefuzz {
namespace {

constexpr auto flags_with_a_value = std::to_array<std::string_view>(
    {"-D",         "-I",         "-L",        "-U",           "-Xclang",
     "-Xlinker",   "-idirafter", "-imacros",  "-include",     "-iquote",
     "-isystem",   "-l",         "-mllvm",    "--allow-race", "-MF",
     "-MT",        "-MQ",        "-o",        "-x",           "-z",
     "--param",    "-target",    "-isysroot", "--sysroot",    "-Xpreprocessor",
     "-Xassembler"});

// Resolves only the folder. If the file is a symbolic link, the user means the link's own name, and
// the headers that are beside the link.
Path absolute_file(const Path& file) {
  if (!is_regular_file(file)) fail("cannot compile {}: there is no such file", file.string());
  return canonical(absolute(file).parent_path()) / file.filename();
}

void add_words(BuildArguments& arguments, const Flags& words);

void add_fuzzer(BuildArguments& arguments, const FuzzerFile& fuzzer) {
  for (const auto& [file, flags] : fuzzer.sources) {
    arguments.own_flags[arguments.sources.size()] = flags;
    arguments.sources.push_back(absolute_file(file));
  }
  add_words(arguments, fuzzer.link);
  arguments.names_a_cpu = true;
}

void add_file(BuildArguments& arguments, const Path& named) {
  const FileKind kind = kind_of(named);
  if (kind == FileKind::other) {
    fail(
        "cannot compile {}: expected a .cpp, .cc, .cxx, .c, .cu, .S, .s, .o, .a, .so or .fuzzer file",
        named.string());
  }
  const Path file = absolute_file(named);
  if (kind == FileKind::fuzzer) return add_fuzzer(arguments, read_fuzzer_file(file));
  if (kind == FileKind::shared_library) arguments.library_folders.push_back(file.parent_path());
  if (kind == FileKind::shared_library || kind == FileKind::linkable) {
    arguments.link_flags.push_back(file);
    arguments.linked_files.push_back(file);
  } else if (std::ranges::count(arguments.sources, file) == 0) {
    arguments.sources.push_back(file);
  }
}

// `words` is a flag, followed by its value if that is a separate word.
void add_clang_flag(BuildArguments& arguments, const Flags& words) {
  const std::string& flag = words.front();
  const auto add_to = [&](Flags& flags) { append(flags, words); };

  if (flag.starts_with("-L")) {
    const Path folder = words.size() == 2 ? words[1] : flag.substr(2);
    arguments.library_folders.push_back(std::filesystem::current_path() / folder);
  }
  if (flag.starts_with("@")) arguments.flag_files.emplace_back(flag.substr(1));
  if (flag.starts_with("-m") && flag != "-mllvm") arguments.names_a_cpu = true;

  if (flag.starts_with("-std=")) {
    add_to(flag.find("++") == std::string::npos ? arguments.c_flags : arguments.cpp_flags);
    return;
  }
  // Many flags matter to both steps, such as -fopenmp, and clang ignores those that do not.
  add_to(arguments.link_flags);
  if (flag.starts_with("-l") || flag.starts_with("-L") || flag.starts_with("-Wl,")) return;
  add_to(arguments.c_flags);
  add_to(arguments.cpp_flags);
}

void allow_race(BuildArguments& arguments, const std::string& place) {
  const std::size_t colon = place.rfind(':');
  if (colon == 0 || colon >= place.size() - 1 ||
      place.find_first_not_of("0123456789", colon + 1) != std::string::npos) {
    fail("--allow-race needs FILE:LINE, and was given '{}'", place);
  }
  arguments.allowed_races.push_back(place);
}

void add_flag(BuildArguments& arguments, const Flags& words) {
  if (words.front().starts_with("--allow-race")) {
    allow_race(arguments, value_of_flag(words));
    return;
  }
  append(arguments.nvcc_flags, words);
  Flags translated;
  if (!translate_nvcc_flag(words, translated)) add_clang_flag(arguments, words);
  for (const std::string& flag : translated) add_clang_flag(arguments, {flag});
}

void add_words(BuildArguments& arguments, const Flags& words) {
  for (const Flags& group : group_flags(words)) {
    if (!group[0].starts_with("-") && kind_of(group[0]) != FileKind::other) {
      add_file(arguments, group[0]);
    } else {
      add_flag(arguments, group);
    }
  }
}

// Returns whether the name is like libx.so or libx.so.1.2.
bool is_versioned_library(Path file) {
  while (file.has_extension() &&
         file.extension().string().find_first_not_of(".0123456789") == std::string::npos) {
    file = file.stem();
  }
  return file.extension() == ".so";
}

}  // namespace

bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> prefixes) {
  return std::ranges::any_of(prefixes,
                             [&](std::string_view prefix) { return text.starts_with(prefix); });
}

FileKind kind_of(const Path& file) {
  const Path extension = file.extension();
  if (extension == ".c") return FileKind::c;
  for (const char* cpp : {".cpp", ".cc", ".cxx", ".c++", ".CPP", ".CC", ".CXX", ".C"}) {
    if (extension == cpp) return FileKind::cpp;
  }
  if (extension == ".cu") return FileKind::cuda;
  if (extension == ".S" || extension == ".s") return FileKind::assembly;
  if (extension == ".o" || extension == ".a") return FileKind::linkable;
  if (extension == ".fuzzer") return FileKind::fuzzer;
  return is_versioned_library(file) ? FileKind::shared_library : FileKind::other;
}

bool is_compiled(FileKind kind) {
  return kind == FileKind::c || kind == FileKind::cpp || kind == FileKind::cuda ||
         kind == FileKind::assembly;
}

std::vector<Flags> group_flags(const Flags& words) {
  std::vector<Flags> groups;
  for (auto word = words.begin(); word != words.end(); ++word) {
    groups.push_back({*word});
    if (std::ranges::count(flags_with_a_value, *word) == 0 && !nvcc_flag_takes_a_value(*word))
      continue;
    if (word + 1 == words.end()) fail("the compiler flag {} needs a value", *word);
    groups.back().push_back(*++word);
  }
  return groups;
}

std::string value_of_flag(const Flags& words) {
  return words.size() > 1 ? words[1] : words[0].substr(words[0].find('=') + 1);
}

void BuildArguments::add(const Flags& words) { add_words(*this, words); }

bool BuildArguments::has_cuda() const { return std::ranges::any_of(sources, is_cuda_file); }

Flags BuildArguments::this_cpu_flags() const {
  if (names_a_cpu) return {};
#ifdef __x86_64__
  // A build with no -m flag has no FMA, and fusing `x - k * c` would hide its rounding faults.
  return {"-march=native", "-ffp-contract=off"};
#else
  return {"-march=native"};
#endif
}

Flags BuildArguments::rpath_flags() const {
  // This writes DT_RPATH, which the loader searches before LD_LIBRARY_PATH, in place of DT_RUNPATH.
  Flags flags = {"-Wl,--disable-new-dtags"};
  // -Wl would split a path at its commas.
  for (const Path& folder : library_folders)
    append(flags, {"-Xlinker", "-rpath=" + folder.string()});
  return flags;
}

BuildArguments BuildArguments::for_source(std::size_t index) const {
  if (!own_flags.contains(index)) return *this;
  BuildArguments own;
  for (const Flags& group : group_flags(own_flags.at(index))) add_flag(own, group);
  BuildArguments joined = *this;
  for (Flags BuildArguments::* list :
       {&BuildArguments::c_flags, &BuildArguments::cpp_flags, &BuildArguments::nvcc_flags}) {
    (joined.*list).insert((joined.*list).begin(), (own.*list).begin(), (own.*list).end());
  }
  return joined;
}

BuildArguments sort_arguments(const std::vector<Path>& files, const Flags& flags) {
  BuildArguments arguments;
  for (const Path& file : files) add_file(arguments, file);
  add_words(arguments, flags);
  if (arguments.has_cuda()) std::erase_if(arguments.link_flags, names_a_toolkit_library);
  return arguments;
}

}  // namespace shapefuzz
