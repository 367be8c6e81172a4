// Packs quantized values and their scales into ggml's blocks of 32, as in ggml-common.h.
#pragma once

#include <cstdint>
#include <cstring>

namespace kernels::ggml {

// Defines a function, and keeps its text for reproducers.
#define WITH_SOURCE(source, ...) \
  inline __VA_ARGS__ inline constexpr const char* source = #__VA_ARGS__;

// A block is its scale and then its values. With 4 bits, byte i holds the values i and i + 16, and
// `flip` is XORed in to turn two's complement into ggml's offset of 8.
WITH_SOURCE(
    source_of_pack_blocks, void* pack_blocks(void* to, const void* values, int bits, int flip,
                                             const void* scales, int scale_bytes, int64_t blocks) {
      auto* out = static_cast<uint8_t*>(to);
      for (int64_t block = 0; block < blocks; ++block) {
        const uint8_t* in = static_cast<const uint8_t*>(values) + block * 4 * bits;
        memcpy(out, static_cast<const char*>(scales) + block * scale_bytes, scale_bytes);
        out += scale_bytes;
        for (int i = 0; i < 4 * bits; ++i) {
          const int shift = i % 2 * 4;
          *out++ =
              bits == 8 ? in[i] : ((in[i / 2] >> shift & 15) | in[8 + i / 2] >> shift << 4) ^ flip;
        }
      }
      return to;
    })

#undef WITH_SOURCE

}  // namespace kernels::ggml
