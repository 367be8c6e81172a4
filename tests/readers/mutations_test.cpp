// Whatever is done to a good input, a reader gives a value or its own error.

#include <gtest/gtest.h>

#include <algorithm>
#include <array>

#include "support/base/random.hpp"
#include "tests/readers/targets/readers.hpp"

namespace shapefuzz {
namespace {

std::string mutated(std::string text, const std::string& other, Random& random) {
  constexpr std::array words = {"0",
                                "-1",
                                "null",
                                "2147483648",
                                "9223372036854775807",
                                "-9223372036854775808",
                                "1e999",
                                "0.5",
                                "[",
                                "]",
                                "{",
                                "\"",
                                "\xff\xff\xff\xff\xff\xff\xff\xff\x7f",
                                "\r\n",
                                "\xef\xbb\xbf"};
  const std::string word = words[random.below(words.size())];
  const std::size_t at = random.below(text.size());
  const std::size_t digit = text.find_first_of("0123456789", at);
  switch (random.below(8)) {
    case 0: return text.substr(0, at);
    case 1: return text.erase(at, 1 + random.below(8));
    case 2: return text.insert(at, word);
    case 3: return text.insert(at, other.substr(random.below(other.size()), random.below(24)));
    case 4: return text.replace(at, 1, 1, static_cast<char>(random.below(256)));
    default: return text.replace(digit == std::string::npos ? at : digit, 1, word);
  }
}

struct Subject {
  const char* name;
  const Reader* reader;
};

class Readers : public testing::TestWithParam<Subject> {};

TEST_P(Readers, GiveAValueOrTheirOwnError) {
  const Reader& reader = *GetParam().reader;
  const std::vector<std::string> seeds = reader.seeds();
  const auto accepted_seeds = std::ranges::count_if(seeds, reader.read);
  EXPECT_GT(accepted_seeds, 0.9 * static_cast<double>(seeds.size()));

  Random random(1);
  int accepted = 0;
  for (int round = 0; round < 400; ++round) {
    const std::string input =
        mutated(seeds[round % seeds.size()], seeds[random.below(seeds.size())], random);
    ASSERT_NO_THROW(accepted += reader.read(input) ? 1 : 0) << testing::PrintToString(input);
  }
  EXPECT_GT(accepted, 0);
}

const Subject subjects[] = {
    {"artifact", &artifact_reader}, {"case", &case_reader}, {"findings", &findings_reader},
    {"npy", &npy_reader},           {"onnx", &onnx_reader}, {"signature", &signature_reader},
#ifdef SHAPEFUZZ_HAS_PTX
    {"ptx", &ptx_reader},
#endif
};

INSTANTIATE_TEST_SUITE_P(Each, Readers, testing::ValuesIn(subjects),
                         [](const auto& subject) { return subject.param.name; });

}  // namespace
}  // namespace shapefuzz
