#include "cli/commands/doctor_trials.hpp"
#include "targets/library/native_reproducer.hpp"
#include "tests/libraries/library.hpp"

namespace shapefuzz {
namespace {

// A reproducer proves nothing unless it passes where the library is right.
TEST_P(Library, ProgramsPassWhereTheLibraryIsRight) {
  bool is_guarded = false;
  for (const Target& target : catalog_.prepare({.words = {GetParam()}})) {
    RemoteRunner runner(catalog_.config(), target);
    const std::optional<Finding> finding = passing_case(runner);
    if (!finding) {
      ADD_FAILURE() << target.name << " passes no case";
      continue;
    }
    const NativeCalls calls = runner.write_native(finding->smallest);
    is_guarded = !is_guarded;
    const NativeReproducer tried =
        try_plan(manifest(), {*finding, calls.kernel, false, is_guarded, 60});
    EXPECT_THAT(tried.output, testing::EndsWith("no fault\n")) << target.name << "\n"
                                                               << tried.program.text;
  }
}

TEST_P(Library, ProgramsNoticeOneWrongElement) {
  const Target target = catalog_.prepare({.words = {GetParam() + ".Add"}}).front();
  RemoteRunner runner(catalog_.config(), target);
  Finding finding = passing_case(runner).value();
  ExpectedBehavior& expected = finding.expected.back();
  expected.values[0].set_real(0, expected.values[0].real(0) == 7 ? 3 : 7);
  expected.tolerances[0].set_real(0, 0.5);
  const NativeReproducer tried = try_plan(
      manifest(), {finding, runner.write_native(finding.smallest).kernel, false, false, 60});
  EXPECT_THAT(tried.output, HasSubstr("FAULT wrong-value"));
  EXPECT_EQ(tried.shortfall, "");
}

TEST_F(Program, LoadsTheCxxRuntimeThatALibraryComesWith) {
  const Path folder = source(".deps/torch/lib");
  if (!exists(folder)) GTEST_SKIP() << "./dev build torch installs the library";
  write_file("k.cpp", R"k(#include <shapefuzz/shapefuzz.hpp>
namespace at { int get_num_threads(); }
SHAPEFUZZ_KERNEL(k, "Abs(x: i32[1] in 0..9) -> y") {
  *call.out<int>("y") = at::get_num_threads() > 0 ? *call.in<int>("x") : -1;
})k");
  const auto run =
      shapefuzz({"fuzz", "k.cpp", "--cases", "20", "--", "-L", folder, "-ltorch_cpu", "-lc10"});
  EXPECT_THAT(run.output, HasSubstr("no new findings"));
}

TEST_F(Program, ListsTheLibrariesAsTheDocsDo) {
  if (!std::ranges::all_of(library_names(), has_backend))
    GTEST_SKIP() << "not every library is built";
  const std::string page = read_file(source("docs/libraries.md"));
  EXPECT_EQ(page.substr(page.find("| Operator |")), shapefuzz({"list", "--libraries"}).output)
      << "replace the table with what 'shapefuzz list --libraries' prints";
}

INSTANTIATE_TEST_SUITE_P(Each, Library, testing::ValuesIn(library_names()),
                         [](const auto& info) { return info.param; });

}  // namespace
}  // namespace shapefuzz
