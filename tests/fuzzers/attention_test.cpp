// Attention's bound where the weights are uncertain, against online kernels.

#include <gmock/gmock.h>

#include <shapefuzz/shapefuzz.hpp>

#include "tests/fuzzers/searching.hpp"

namespace shapefuzz {
namespace {

// `Step` is the type that scores and weights are rounded to.
template <class T, class Step>
void decode_step(Call& call, float first_maximum) {
  const int64_t keys = call["n"];
  const int64_t d = call["d"];
  const auto rounded = [](float x) { return static_cast<float>(static_cast<Step>(x)); };
  const auto element = [&](const char* name, int64_t at) {
    return static_cast<float>(call.in<T>(name)[at]);
  };
  for (int64_t at = 0; at < call["h"] * d; ++at) {
    const int64_t head = at / d;
    float top = first_maximum;
    float sum = 0;
    float out = 0;
    for (int64_t key = head * keys; key < (head + 1) * keys; ++key) {
      float score = 0;
      for (int64_t i = 0; i < d; ++i)
        score += element("q", head * d + i) * element("k", key * d + i);
      score = rounded(rounded(score) / std::sqrt(static_cast<float>(d)));
      const float highest = std::max(top, score);
      const float weight = std::exp(score - highest);
      sum = sum * std::exp(top - highest) + weight;
      out = out * std::exp(top - highest) + rounded(weight) * element("v", key * d + at % d);
      top = highest;
    }
    call.out<T>("y")[at] = static_cast<T>(sum > 0 ? out / sum : 0);
  }
}

#define DECODE(type)                                                     \
  "Attention(q: " type "[1, h, 1, d], k: " type "[1, h, n, d], v: " type \
  "[1, h, n, d]) -> y where h > 0, n > 0, 0 < d <= 16"
SHAPEFUZZ_KERNEL(decodes, DECODE("f16")) { decode_step<_Float16, float>(call, -INFINITY); }
SHAPEFUZZ_KERNEL(decodes_in_halves, DECODE("f16")) {
  decode_step<_Float16, _Float16>(call, -INFINITY);
}
SHAPEFUZZ_KERNEL(decodes_floats, DECODE("f32")) { decode_step<float, float>(call, -INFINITY); }
SHAPEFUZZ_KERNEL(decodes_from_a_sentinel, DECODE("f16")) {
  decode_step<_Float16, float>(call, -5e4F);
}
SHAPEFUZZ_KERNEL(decodes_floats_from_a_sentinel, DECODE("f32")) {
  decode_step<float, float>(call, -1e5F);
}

TEST(Attention, ShowsARunningMaximumThatStartsAtAFiniteNumber) {
  for (const char* kernel : {"decodes_from_a_sentinel", "decodes_floats_from_a_sentinel"})
    EXPECT_THAT(search_here(kernel, 3000).failure, testing::HasSubstr("is 0, expected")) << kernel;
}

TEST(Attention, AdmitsOnlineKernels) {
  for (const char* kernel : {"decodes", "decodes_in_halves", "decodes_floats"}) {
    const Searched searched = search_here(kernel, 3000);
    EXPECT_EQ(searched.failure, "") << kernel << searched.failing_case;
  }
}

}  // namespace
}  // namespace shapefuzz
