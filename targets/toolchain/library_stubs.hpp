// Makes a module load the very shared libraries that were named.
//
// The linker records a library by its soname, and the loader may find another file of that name. A
// stub is an empty library whose soname is the named file's path. Linked first, it has the loader
// open that path, and the file that is then loaded answers to its own soname too.
#pragma once

#include "targets/toolchain/arguments.hpp"
#include "targets/toolchain/recipe.hpp"

namespace shapefuzz {

// The commands that write the stubs into `folder`.
Stage library_stub_commands(const Path& clang, const BuildArguments& arguments, const Path& folder);

// The files that those commands write.
Flags library_stubs(const BuildArguments& arguments, const Path& folder);

}  // namespace shapefuzz
