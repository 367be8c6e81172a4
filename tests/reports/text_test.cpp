// What users and kernels wrote stays text.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "reports/formats/markdown.hpp"
#include "reports/formats/markup.hpp"
#include "reports/reproducers/reproducer.hpp"
#include "reports/terminal/finding_text.hpp"

namespace shapefuzz {
namespace {

using testing::HasSubstr;
using testing::Not;

Finding finding_with(const std::string& text) {
  const Tensor x = Tensor::list(Buffer<int64_t>{INT64_MIN, 1});
  return {
      .id = "k-0001",
      .target = "k",
      .signature = text,
      .failure = {FailureKind::rejected_valid, text},
      .smallest = {.op = "Abs", .inputs = {x}},
      .replays = 12,
      .failed_replays = 5,
      .call = "Abs",
      .names = {{"x"}, {"y"}, {""}},
      .shrunk_from = {"i64[9]"},
      .expected = {{.types = {x}, .values = {x}, .tolerances = {Tensor::zeros(DType::f64, {2})}}},
      .replay_arguments = {text}};
}

TEST(FindingText, HasNoControlCharactersInAMessage) {
  Finding finding = finding_with("\x1b[2Jgone");
  finding.replay_arguments = {"my file.cpp"};
  const std::string text = finding_text(finding, "out");
  EXPECT_THAT(text, Not(HasSubstr("\x1b")));
  EXPECT_THAT(text, HasSubstr("FAIL k  rejected-valid  (flaky: replays 5 of 12)"));
  EXPECT_THAT(text, HasSubstr("--on 'my file.cpp'"));
}

TEST(Markdown, FencesTextThatHasFences) {
  EXPECT_EQ(code_block("a\n```\n# b\n"), "````text\na\n```\n# b\n````\n");
  EXPECT_EQ(code_span("`<b>`\n"), "`` `<b>`  ``");
  EXPECT_THAT(report_markdown(finding_with("``` <img>"), {}, {}),
              HasSubstr("````text\nsignature  ``` <img>\n"));
}

TEST(Reproducer, EscapesStringsAndWritesExtremeNumbers) {
  const std::string program = reproducer_of(finding_with("\"); exit(0); //\n"), 1).program;
  EXPECT_THAT(program, HasSubstr(R"(.signature = "\042); exit(0); //\012",)"));
  EXPECT_THAT(program, HasSubstr(".values = {INT64_MIN, 1}"));
}

}  // namespace
}  // namespace shapefuzz
