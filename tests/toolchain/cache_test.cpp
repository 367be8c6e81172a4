#include "toolchain/cache.hpp"

#include <future>

#include "tests/toolchain/workspace.hpp"

namespace shapefuzz {
namespace {

namespace fs = std::filesystem;

class Caching : public Workspace {
 protected:
  static Recipe shell_recipe(const std::string& script) {
    return {.purpose = "run", .stages = [=](const Path& folder) {
              return std::vector<Stage>{{{"/bin/sh", "-c", script, folder}}};
            }};
  }
};

TEST_F(Caching, SameContentIsNotCompiledAgain) {
  write_file("kernel.cpp", entry("return 1;"));
  const Path first = compile({"kernel.cpp"}).library;
  write_file("kernel.cpp", entry("return 2;"));
  EXPECT_EQ(run(compile({"kernel.cpp"}).library), "2");
  EXPECT_EQ(run(first), "1");
  write_file("kernel.cpp", entry("return 1;"));
  EXPECT_EQ(compile({"kernel.cpp"}).library, first);
}

TEST_F(Caching, HeaderEditThatKeepsSizeAndTimeIsNoticed) {
  const std::string source = "#include \"value.h\"\n" + entry("return value;");
  write_file("value.h", "int value = 1;");
  const auto time = fs::last_write_time("value.h");
  EXPECT_EQ(compile_and_run(source), "1");
  write_file("value.h", "int value = 2;");
  fs::last_write_time("value.h", time);
  EXPECT_EQ(compile_and_run(source), "2");
}

TEST_F(Caching, ChangedFlagIsNoticed) {
  for (const std::string value : {"1", "2"}) {
    EXPECT_EQ(compile_and_run(entry("return VALUE;"), {"-DVALUE=" + value}), value);
    write_file("flags", "-DVALUE=" + value);
    EXPECT_EQ(compile_and_run(entry("return VALUE;"), {"@flags"}), value);
  }
}

TEST_F(Caching, ChangedWorkingFolderIsNoticed) {
  write_file("kernel.cpp", "#include <value.h>\n" + entry("return value;"));
  for (const std::string value : {"1", "2"}) {
    write_file(folder_ / value / "value.h", "int value = " + value + ";");
    current_path(folder_ / value);
    EXPECT_EQ(run(compile({"../kernel.cpp"}, {"-I."}).library), value);
  }
}

TEST_F(Caching, ChangedLibraryIsNoticed) {
  for (const std::string value : {"1", "2"}) {
    write_file("part.cpp", "int part() { return " + value + "; }");
    run_command({symbolizer_path().replace_filename("clang++"), "-fPIC", "-c", "part.cpp"});
    run_command({"ar", "rc", "libpart.a", "part.o"});
    EXPECT_EQ(compile_and_run("int part();" + entry("return part();"), {"-L.", "-lpart"}), value);
  }
}

TEST_F(Caching, ChangedToolIsNoticed) {
  const Cache cache = {.folder = "cache"};
  const Recipe recipe = {.stages = [](const Path& folder) {
    return std::vector<Stage>{{{"./tool", folder / "result"}}};
  }};
  for (const std::string value : {"1", "2"}) {
    write_file("tool", "#!/bin/sh\nprintf " + value + " > \"$1\"");
    fs::permissions("tool", fs::perms::owner_all);
    EXPECT_EQ(read_file(cache.get(recipe).folder / "result"), value);
  }
}

TEST_F(Caching, InputEditedDuringTheBuildIsBuiltAgain) {
  const Cache cache = {.folder = "cache"};
  Recipe recipe = shell_recipe("cp input \"$0\"; sleep 0.05; printf new > input");
  recipe.other_inputs = {"input"};
  write_file("input", "old");
  EXPECT_EQ(read_file(cache.get(recipe).folder / "input"), "old");
  EXPECT_EQ(read_file(cache.get(recipe).folder / "input"), "new");
}

TEST_F(Caching, ConcurrentBuildsAllSucceed) {
  write_file("kernel.cpp", entry("return 8;"));
  std::vector<std::future<Module>> builds(4);
  for (auto& build : builds) {
    build = std::async(std::launch::async, [&] { return compile({"kernel.cpp"}); });
  }
  for (auto& build : builds) EXPECT_EQ(run(build.get().library), "8");
}

TEST_F(Caching, OldEntriesAreEvictedUnlessInUse) {
  for (const Cache& cache :
       {Cache{.folder = "few", .max_entries = 2}, Cache{.folder = "small", .max_bytes = 1500}}) {
    const auto get = [&](int number) {
      return cache.get(shell_recipe(fmt::format("printf %1000s {} > \"$0/result\"", number)));
    };
    const CacheEntry in_use = get(0);
    for (int number = 1; number < 10; ++number) get(number);
    EXPECT_TRUE(exists(in_use.folder / "result"));
    EXPECT_LE(std::distance(fs::directory_iterator(cache.folder), {}), 4);
  }
}

TEST_F(Caching, FolderThatCannotBeMadeGetsTheRemedy) {
  write_file(cache_home_, "a file");
  EXPECT_THAT([&] { compile_and_run(""); }, fails_with("Set XDG_CACHE_HOME"));
}

}  // namespace
}  // namespace shapefuzz
