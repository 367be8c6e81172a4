#include "targets/toolchain/cache.hpp"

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

  ~Caching() override {
    for (const char* name : {"CPATH", "LIBRARY_PATH", "LD_LIBRARY_PATH"}) unsetenv(name);
  }

  // Writes an object or library whose part() returns the value.
  static void build_part(const Path& output, const std::string& value,
                         const Flags& flags = {"-c"}) {
    create_directories(absolute(output).parent_path());
    write_file("part.cpp", "int part() { return " + value + "; }");
    Command command = {symbolizer_path().replace_filename("clang++"), "-fPIC", "part.cpp", "-o",
                       output};
    append(command, flags);
    ASSERT_EQ(run_command(command).output, "");
  }

  const std::string calls_part_ = "int part();" + entry("return part();");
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
    build_part("part.o", value);
    run_command({"ar", "rc", "libpart.a", "part.o"});
    EXPECT_EQ(compile_and_run(calls_part_, {"-L.", "-lpart"}), value);
  }
}

TEST_F(Caching, NewHeaderEarlierOnThePathIsNoticed) {
  write_file("source/kernel.cpp", "#include \"sub/value.h\"\n" + entry("return value;"));
  setenv("CPATH", "2:1", 1);
  for (const auto& [folder, value] :
       {std::pair{"1", "1"}, {"2", "2"}, {"3", "3"}, {"source", "4"}}) {
    write_file(Path(folder) / "sub/value.h", fmt::format("int value = {};", value));
    EXPECT_EQ(run(compile({"source/kernel.cpp"}, {"-I3"}).library), value);
  }
}

TEST_F(Caching, HeaderThatIsOnlyLookedForIsNoticed) {
  const std::string source = entry("return 1\n#if __has_include(\"extra.h\")\n + 1\n#endif\n;");
  EXPECT_EQ(compile_and_run(source), "1");
  write_file("extra.h", "");
  EXPECT_EQ(compile_and_run(source), "2");
}

TEST_F(Caching, FlagFileWithinAnotherIsNoticed) {
  write_file("outer", "@inner");
  for (const std::string value : {"1", "2"}) {
    write_file("inner", "-DVALUE=" + value);
    EXPECT_EQ(compile_and_run(entry("return VALUE;"), {"@outer"}), value);
  }
}

TEST_F(Caching, ChangedMemberOfAThinArchiveIsNoticed) {
  for (const std::string value : {"1", "2"}) {
    build_part("part.o", value);
    run_command({"ar", "rcsT", "thin.a", "part.o"});
    EXPECT_EQ(compile_and_run(calls_part_, {"thin.a"}), value);
  }
}

TEST_F(Caching, NewLibraryEarlierOnThePathIsNoticed) {
  setenv("LIBRARY_PATH", "2:1", 1);
  write_file("script.a", "INPUT(-lpart)");
  for (const std::string value : {"1", "2", "3"}) {
    build_part(value + "/part.o", value);
    run_command({"ar", "rc", value + "/libpart.a", value + "/part.o"});
    EXPECT_EQ(compile_and_run(calls_part_, {"-L3", "-lpart"}), value);
    EXPECT_EQ(compile_and_run(calls_part_, {"-L3", "script.a"}), value);
  }
}

TEST_F(Caching, NamedLibraryIsLoadedWhateverElseHasItsName) {
  build_part("built/libpart.so", "1", {"-shared", "-Wl,-soname,libpart.so"});
  build_part("installed/libpart.so", "2", {"-shared", "-Wl,-soname,libpart.so"});
  copy_file(Path("built/libpart.so"), "renamed.so");
  setenv("LD_LIBRARY_PATH", "installed", 1);
  EXPECT_EQ(compile_and_run(calls_part_, {"built/libpart.so"}), "1");
  EXPECT_EQ(compile_and_run(calls_part_, {"-Lbuilt", "-lpart"}), "1");
  EXPECT_EQ(compile_and_run(calls_part_, {"-Linstalled", "built/libpart.so"}), "1");
  EXPECT_EQ(compile_and_run(calls_part_, {"renamed.so"}), "1");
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
