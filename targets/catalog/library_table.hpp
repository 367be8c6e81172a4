// Lists which operators each real library's adapter has, as in the table in docs/libraries.md.
#pragma once

#include "targets/catalog/catalog.hpp"

namespace shapefuzz {

// Returns a Markdown table of the libraries that are built. Throws Error if none is.
std::string library_table(const Catalog& catalog);

}  // namespace shapefuzz
