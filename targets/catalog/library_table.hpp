// Which operators each real library's adapter has, as the table in docs/libraries.md.
#pragma once

#include "targets/catalog/catalog.hpp"

namespace shapefuzz {

// Of those that are built. Throws Error if none is.
std::string library_table(const Catalog& catalog);

}  // namespace shapefuzz
