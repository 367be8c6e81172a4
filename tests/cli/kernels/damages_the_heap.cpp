// Right answers from code that, like a prebuilt library, writes where ASan does not see it.

#include <sanitizer/allocator_interface.h>

#include <array>
#include <cstdint>
#include <cstdlib>

#include <shapefuzz/shapefuzz.hpp>

namespace {

// ASan keeps a block's state in the 16 bytes before it.
[[clang::disable_sanitizer_instrumentation]] void damage_header(const volatile void* block) {
  auto* header = static_cast<volatile std::uint64_t*>(const_cast<volatile void*>(block)) - 2;
  *header = ~std::uint64_t{0};
}

// The worker's latest blocks stand for whatever lies next to a library's buffer.
std::array<const volatile void*, 256> latest_blocks;
std::size_t block_count = 0;

void on_malloc(const volatile void* block, std::size_t /*size*/) {
  latest_blocks[block_count++ % latest_blocks.size()] = block;
}
void on_free(const volatile void* /*block*/) {}

[[maybe_unused]] const int hooks = __sanitizer_install_malloc_and_free_hooks(on_malloc, on_free);

// Returns whether this is a case to misbehave on.
bool negate(shapefuzz::Call& call) {
  for (std::int64_t i = 0; i < call["n"]; ++i) call.out<float>("y")[i] = -call.in<float>("x")[i];
  return call["n"] == 6;
}

}  // namespace

SHAPEFUZZ_KERNEL(damages_blocks_in_use, "Neg(x: f32[n]) -> y") {
  if (!negate(call)) return;
  for (const volatile void* block : latest_blocks) {
    if (__sanitizer_get_ownership(block) != 0) damage_header(block);
  }
}

// ASan looks at a freed block again as it leaves the quarantine.
SHAPEFUZZ_KERNEL(damages_a_freed_block, "Neg(x: f32[n]) -> y") {
  if (!negate(call)) return;
  void* volatile block = std::malloc(64);
  std::free(block);
  damage_header(block);  // NOLINT(clang-analyzer-unix.Malloc)
  constexpr int more_megabytes_than_the_quarantine = 40;
  for (int count = 0; count < more_megabytes_than_the_quarantine; ++count) {
    block = std::malloc(std::size_t{1} << 20);
    std::free(block);
  }
}
