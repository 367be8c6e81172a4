#include "targets/toolchain/launcher/link_line.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <sstream>

#include "targets/toolchain/launcher/commands.hpp"
#include "targets/toolchain/launcher/project_flags.hpp"

namespace shapefuzz {
namespace {

using ObjectsByTarget = std::map<Path, std::vector<Path>>;

ObjectsByTarget read_objects(const Path& file) {
  ObjectsByTarget targets;
  std::istringstream lines(read_file(file));
  for (std::string target; std::getline(lines, target);) {
    std::vector<Path>& objects = targets[weakly_canonical(Path(target))];
    for (std::string object; std::getline(lines, object) && !object.empty();) {
      // CMake also lists precompiled headers as objects.
      if (object.ends_with(".o")) objects.push_back(weakly_canonical(Path(object)));
    }
  }
  return targets;
}

// Returns the extension for the source's language, or "" if shapefuzz does not compile that
// language. `named_language` is the value of the -x flag, if any.
std::string extension_for(const Path& source, const std::string& named_language) {
  const std::string own = source.extension();
  if (own == ".cu" || named_language == "cu" || named_language == "cuda") return ".cu";
  // The project's own assembly is linked as it was built. A fuzzer's is named as C++.
  if (kind_of(source) == FileKind::assembly) return named_language == "c++" ? own : "";
  if (named_language == "c") return ".c";
  if (kind_of(source) == FileKind::cpp || (own == ".c" && named_language != "c++"))
    return source.extension();
  return named_language == "c++" ? ".cpp" : "";
}

bool is_older_than_cpp17(const std::string& flag) {
  return flag.starts_with("-std=") &&
         std::ranges::any_of(Flags{"++98", "++03", "++11", "++14"},
                             [&](auto& year) { return flag.ends_with(year); });
}

class FuzzerBuilder {
 public:
  explicit FuzzerBuilder(const LinkPlan& plan)
      : plan_(plan),
        commands_(read_compile_commands(plan.compile_commands)),
        targets_(read_objects(plan.output.string() + ".objects")) {}

  void add(const Flags& words) {
    if (words[0].starts_with('-')) {
      if (is_kept_link_flag(words)) append(fuzzer_.link, words);
    } else if (const Path file = weakly_canonical(absolute(Path(words[0])));
               targets_.contains(file) && !plan_.links_libraries_as_built) {
      for (const Path& object : targets_[file]) add_object(object);
    } else if (file.extension() == ".o") {
      add_object(file);
    } else if (plan_.links_libraries_as_built ||
               !file.filename().string().starts_with("libgomp.")) {
      // In code that clang compiles, gcc's OpenMP runtime would take some calls from clang's.
      fuzzer_.link.push_back(absolute(Path(words[0])));
    }
  }

  const FuzzerFile& fuzzer() const { return fuzzer_; }

 private:
  void add_object(const Path& object) {
    if (!added_.insert(object).second) return;
    const auto found = commands_.find(object);
    const bool is_the_fuzzers_own = std::ranges::count(targets_[plan_.output], object) != 0;
    if (found == commands_.end() || (plan_.links_libraries_as_built && !is_the_fuzzers_own))
      return fuzzer_.link.push_back(object);
    const auto& [folder, source, command] = found->second;
    const Command words = with_flag_files_read(command, folder);
    const std::string extension = extension_for(source, value_of("-x", words));
    if (extension.empty()) return fuzzer_.link.push_back(object);

    // Code that gcc accepts with a warning is often an error to clang.
    Flags flags = kept_compile_flags(words, plan_.target_flags);
    flags.emplace_back("-Wno-everything");
    if (is_the_fuzzers_own) {
      // The fuzz target's own files include shapefuzz's headers, which need C++17 and exceptions.
      std::erase_if(flags, is_older_than_cpp17);
      std::erase(flags, "-fno-exceptions");
    } else if (extension != ".cu") {
      // CMake names no standard if the compiler's default will do.
      flags.insert(flags.begin(), "-std=gnu++17");
    }
    if (std::ranges::count(flags, "-fopenmp") != 0) fuzzer_.link.emplace_back("-fopenmp");
    fuzzer_.sources.push_back({with_extension(source, extension), flags});
  }

  // Returns a file with the given extension that has the source's code. shapefuzz chooses the
  // language by extension, but CMake may have been told to compile the source as another language.
  Path with_extension(const Path& source, const std::string& extension) const {
    if (source.extension() == extension) return source;
    const Path includer =
        fmt::format("{}.sources/{}{}", plan_.output.string(), fuzzer_.sources.size(), extension);
    write_file(includer, fmt::format("#include \"{}\"\n", source.string()));
    return includer;
  }

  const LinkPlan& plan_;
  std::map<Path, CompileCommand> commands_;
  ObjectsByTarget targets_;
  std::set<Path> added_;
  FuzzerFile fuzzer_;
};

}  // namespace

FuzzerFile fuzzer_of(const Command& link_line, const LinkPlan& plan) {
  FuzzerBuilder builder(plan);
  for (const Flags& words : group_flags({link_line.begin() + 1, link_line.end()}))
    builder.add(words);
  return builder.fuzzer();
}

}  // namespace shapefuzz
