// Guards the memory that a library allocates for itself, such as scratch space and copies of its
// inputs. Adapters obtain it through allocate_guarded and free_guarded, in <shapefuzz/backend.hpp>.
#pragma once

#include <optional>
#include <span>
#include <string>

namespace shapefuzz::library_memory {

// Starts guarding new blocks, and filling them with `poison`.
void begin_call(bool against_lower_guard, std::uint16_t poison);
// Stops guarding new blocks. Returns a description of the first write outside a block, if any.
std::optional<std::string> end_call();

// Writes text such as "4 bytes past the end of a block of 24 bytes that the library allocated".
// Returns false if the address is near no block. It does not allocate, so signal handlers may call
// it.
bool describe_address(const void* address, std::span<char> text);

}  // namespace shapefuzz::library_memory
