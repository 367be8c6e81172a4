// Decides whether two accesses to one place race, and says what was needed between them.
#pragma once

#include <cstddef>

#include "cudasim/runtime/checks/access.hpp"
#include "cudasim/runtime/memory/region.hpp"

namespace shapefuzz::cudasim {

// Reports a race, unless it is allowed or the two are ordered. `access` is the running block's.
void check_conflict(const Access& earlier, Access access, const Region& region, std::size_t offset);

// Reports a race if a bulk copy or a wgmma reads what an ordinary write stored, with no proxy fence
// between them.
void check_proxy_fence(const Access& write, Access read, const Region& region, std::size_t offset);

}  // namespace shapefuzz::cudasim
