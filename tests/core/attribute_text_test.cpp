#include <shapefuzz/attribute_text.hpp>

#include <gtest/gtest.h>

#include <cstring>

namespace shapefuzz {
namespace {

TEST(AttributeText, ComparesByItsLetters) {
  // A copy, so that it is not at the literal's address.
  const std::string letters = "avx2";
  const AttributeText text(letters.c_str());
  EXPECT_TRUE(text == "avx2");
  EXPECT_TRUE("avx2" == text);
  EXPECT_TRUE(text == AttributeText("avx2"));
  EXPECT_TRUE(text == std::string("avx2"));
  EXPECT_TRUE(std::string_view("avx2") == text);
  EXPECT_FALSE(text != "avx2");
  EXPECT_TRUE(text != "avx");
  EXPECT_TRUE(text != nullptr);
}

TEST(AttributeText, ServesAsACString) {
  const AttributeText text("avx2");
  const std::string copied = text;
  const std::string_view viewed = text;
  EXPECT_EQ(std::strcmp(text, "avx2"), 0);
  EXPECT_EQ(copied + text, "avx2avx2");
  EXPECT_EQ(std::string(text), viewed);
  EXPECT_EQ(text[3], '2');
}

}  // namespace
}  // namespace shapefuzz
