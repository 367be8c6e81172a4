// Makes a module load exactly the shared library files that the user named.
//
// The linker records a library by its soname, and the loader may find another file of that name. A
// stub is an empty library whose soname is the path of the user's file. Linking the stub first
// makes the loader open that path, and the loaded file then also satisfies the dependency on its
// real soname.
#pragma once

#include "targets/toolchain/arguments.hpp"
#include "targets/toolchain/recipe.hpp"

namespace shapefuzz {

// Returns the commands that write the stubs into `folder`.
Stage library_stub_commands(const Path& clang, const BuildArguments& arguments, const Path& folder);

// Returns the paths of those stubs, for the link command.
Flags library_stubs(const BuildArguments& arguments, const Path& folder);

}  // namespace shapefuzz
