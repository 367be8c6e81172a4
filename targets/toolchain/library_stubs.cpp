#include "targets/toolchain/library_stubs.hpp"

#include <elf.h>
#include <fmt/core.h>

#include <algorithm>
#include <fstream>

namespace shapefuzz {
namespace {

// A file that is named like a library may be a linker script, which the loader cannot open.
bool is_elf(const Path& file) {
  std::string magic(SELFMAG, '\0');
  std::ifstream(file, std::ios::binary).read(magic.data(), SELFMAG);
  return magic == ELFMAG;
}

std::vector<Path> named_libraries(const BuildArguments& arguments) {
  std::vector<Path> libraries = arguments.linked_files;
  std::erase_if(libraries, [&](const Path& file) {
    const bool is_linked = std::ranges::count(arguments.link_flags, file.string()) != 0;
    return kind_of(file) != FileKind::shared_library || !is_linked || !is_elf(file);
  });
  return libraries;
}

Path stub_file(const Path& folder, std::size_t index) {
  return folder / fmt::format("stub{}.so", index);
}

}  // namespace

Stage library_stub_commands(const Path& clang, const BuildArguments& arguments,
                            const Path& folder) {
  Stage commands;
  for (const Path& library : named_libraries(arguments)) {
    commands.push_back({clang, "-shared", "-nostdlib", "-x", "assembler", "/dev/null",
                        "-Wa,--noexecstack", "-Xlinker", "-soname=" + library.string(), "-o",
                        stub_file(folder, commands.size())});
  }
  return commands;
}

Flags library_stubs(const BuildArguments& arguments, const Path& folder) {
  Flags stubs(named_libraries(arguments).size());
  for (std::size_t index = 0; index < stubs.size(); ++index)
    stubs[index] = stub_file(folder, index);
  return stubs;
}

}  // namespace shapefuzz
