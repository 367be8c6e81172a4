// Orders threads that meet through a flag in memory. An atomic or volatile write that follows a
// fence, or is a release, leaves a View with the flag. A later atomic or volatile read of that flag
// learns it, if the fence's scope and the write's both hold the reader.
//
// Such a read needs no fence after it here, since the programming guide's own example has none.
#pragma once

#include <cstddef>
#include <cstdint>

#include "cudasim/runtime/checks/view.hpp"
#include "cudasim/runtime/memory/region.hpp"

namespace shapefuzz::cudasim {

// The views that were left for the threads of one scope, by the 4-byte word of storage.
using Flags = Map<std::uintptr_t, View>;

// Those of the running launch's device scope. Each block and cluster has its own.
[[clang::no_destroy]] inline Flags device_flags;

// These are for the running thread. `flags` are the access's.
void release_at(const Region& region, std::size_t offset, std::size_t size, std::uint32_t flags);
void acquire_at(const Region& region, std::size_t offset, std::size_t size);

}  // namespace shapefuzz::cudasim
