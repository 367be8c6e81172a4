// Defines every command and option with its help text, parses the command line, and runs the chosen
// command.

#include <CLI/CLI.hpp>

#include "cli/commands/commands.hpp"
#include "cli/commands/completion.hpp"
#include "fuzzers/supervisor/worker_process.hpp"
#include "support/base/error.hpp"
#include "support/text/words.hpp"
#include "targets/toolchain/compile.hpp"

namespace shapefuzz {
namespace {

using Run = int (*)(const Arguments&);

// These limits are far above any real use, and only catch mistyped numbers.
constexpr std::uint64_t max_cases = std::uint64_t{1} << 48;
constexpr std::uint64_t max_jobs = 4096;

class CommandLine {
 public:
  CommandLine()
      : app_("Finds the smallest tensor on which a kernel crashes or answers wrongly.",
             "shapefuzz") {
    app_.require_subcommand(1);
    app_.set_version_flag("--version", "shapefuzz " SHAPEFUZZ_VERSION);
    app_.footer(
        "Examples:\n"
        "  shapefuzz init Softmax            # writes softmax_test.cpp, to call your kernel in\n"
        "  shapefuzz fuzz softmax_test.cpp\n"
        "  shapefuzz help fuzz\n\n"
        "Compiler flags for your files go last, after --.\n"
        "Exit status: 0 nothing new was found, 1 something was, 2 the job could not be done.\n"
        "NO_COLOR=1 turns colour off.");
    add_init();
    add_fuzz();
    add_replay();
    add_minimize();
    add_nightly();
    add_accept();
    add_report();
    add_list();
    add_helper_commands();
  }

  int run(std::vector<std::string> words) {
    if (words.empty()) {
      std::fputs(app_.help().c_str(), stderr);
      return exit_not_done;
    }
    if (words[0] == "__complete") {
      print_completions(syntax(), {words.begin() + 1, words.end()});
      return exit_nothing_new;
    }
    const auto dashes = std::ranges::find(words, "--");
    if (dashes != words.end()) arguments_.selection.compiler_flags.assign(dashes + 1, words.end());
    words.erase(dashes, words.end());
    if (!words.empty() && words[0] == "help" && words.back() != "--help") {
      words.erase(words.begin());
      words.emplace_back("--help");
    }
    check_spelling(syntax(), words);
    // CLI11 takes a vector of arguments in reverse order.
    std::ranges::reverse(words);
    try {
      app_.parse(words);
    } catch (const CLI::ParseError& error) {
      return app_.exit(error) == 0 ? exit_nothing_new : exit_not_done;
    }
    return run_(arguments_);
  }

 private:
  Syntax syntax() const {
    Syntax syntax;
    for (const CLI::App* app : app_.get_subcommands({})) {
      CommandSyntax& command = syntax.emplace_back(app->get_name(), app->get_description());
      for (const CLI::Option* option : app->get_options())
        command.options.push_back({option->get_name(), option->get_description(),
                                   option->get_expected_max() == 0 ? "" : option->get_type_name(),
                                   option->get_expected_max() > 1});
    }
    return syntax;
  }

  CLI::App& add_command(const char* name, const char* description,
                        const std::vector<std::string>& examples, Run command) {
    CLI::App& app = *app_.add_subcommand(name, description);
    app.footer("Examples:\n  shapefuzz " + join(examples, "\n  shapefuzz "));
    app.callback([this, command] { run_ = command; });
    return app;
  }

  // Adds an option or a positional argument. `kind` is how the help names the value, and tells
  // completion what to offer: see cli/commands/syntax.hpp.
  template <class Value>
  static CLI::Option* add(CLI::App& app, const std::string& name, const std::string& kind,
                          Value& value, const char* description) {
    CLI::Option* option = app.add_option(name, value, description)->type_name(kind);
    if (name.starts_with("-")) option->allow_extra_args(false);
    return option->check([](const std::string& text) { return text.empty() ? "it is empty" : ""; });
  }

  template <class Value>
  static CLI::Option* add_choice(CLI::App& app, const std::string& name,
                                 const std::vector<std::string>& choices, Value& value,
                                 const char* description) {
    return add(app, name, join(choices, "|"), value, description)
        ->check(CLI::IsMember(choices).description(""));
  }

  // Adds a numeric option. `read` is one of the functions in cli/commands/option_values.hpp.
  template <class Value, class Read, class... Limits>
  static void add_number(CLI::App& app, const char* name, const char* kind, Value& value,
                         const char* description, Read read, Limits... limits) {
    app.add_option_function<std::string>(
           name, [=, &value](const std::string& text) { value = read(name, text, limits...); },
           description)
        ->type_name(kind);
  }

  void add_compiling_options(CLI::App& app) {
    add_choice(app, "--compiler", {"nvcc", "gcc"}, arguments_.selection.compiler,
               "Simulate nvcc's own PTX, or build CPU kernels with GCC");
    add_choice(app, "--target", emulated_cpu_names(), arguments_.selection.cpu,
               "Cross-compile CPU kernels, and run them under qemu");
  }

  void add_running_options(CLI::App& app) {
    Selection& selection = arguments_.selection;
    add(app, "--only", "GLOB", selection.only, "Keep the targets that match");
    add_choice(app, "--device", {"sim", "gpu"}, selection.device,
               "Where CUDA kernels run: in the simulator by default, or on a real GPU");
    add_compiling_options(app);
    add_choice(app, "--sanitizer", {"address", "thread", "memory"}, selection.sanitizer,
               "What CPU kernels are built with; address, with UBSan, by default");
    add_number(app, "--timeout", "SECONDS", arguments_.timeout,
               "The time for one call, in place of one predicted from passing cases", read_seconds);
  }

  void add_out(CLI::App& app) {
    add(app, "--out", "DIR", arguments_.out, "Where findings are written; out by default");
  }

  void add_finding_options(CLI::App& app) {
    add_out(app);
    CLI::Option* exports =
        add_choice(app, "--export", {"gtest", "onnx", "npy"}, arguments_.exports,
                   "Also write each finding as a GoogleTest test, an ONNX test case or .npy files");
    exports->delimiter(',')->type_name(exports->get_type_name() + ",...");
    app.add_flag("--no-standalone", arguments_.skips_standalone,
                 "Do not compile and run standalone reproducers");
  }

  void add_search_options(CLI::App& app) {
    add(app, "what", "FILE|GLOB", arguments_.selection.words,
        "Your .cpp, .cu and .py files, or bundled targets; all of those by default");
    add_number(app, "--time", "SECONDS", arguments_.time,
               "Wall time for the whole search: 30, or no limit if --cases is given", read_seconds);
    add_number(app, "--cases", "N", arguments_.cases, "Cases for each target", read_whole_number, 1,
               max_cases);
    add_number(app, "--seed", "N", arguments_.seed, "Repeats an earlier search; random by default",
               read_whole_number, 0, UINT64_MAX);
    add_number(app, "--jobs", "N", arguments_.jobs,
               "Workers; one for each core by default, or one on a GPU", read_whole_number, 1,
               max_jobs);
    add(app, "--known", "FILE", arguments_.known,
        "Accepted findings: the folder that accept writes, or an earlier findings.json");
    app.add_flag("--large", arguments_.tries_large,
                 "Also try offsets past 2^31 and 2^32, as if every signature said `with large`");
    app.add_flag("--fail-fast", arguments_.fails_fast,
                 "Stop at the first new finding, once it is shrunk");
    add_number(app, "--shard", "I/N", arguments_.shard,
               "Search differently from the other machines of a run; I counts from 0", read_shard);
    add_running_options(app);
    add_finding_options(app);
  }

  void add_init() {
    CLI::App& app = add_command(
        "init", "Write a starter test for an operator",
        {"init Softmax", "init MatMul --cuda", "init Gather fuzz/embedding.cpp"}, run_init);
    add(app, "operator", "OPERATOR", arguments_.op, "One of 'shapefuzz list --operators'")
        ->required();
    add(app, "file", "FILE", arguments_.starter_file,
        "A .cpp, .cu or .py file that does not exist; such as softmax_test.cpp by default");
    CLI::Option* cuda = app.add_flag("--cuda", arguments_.wants_cuda,
                                     "Write a .cu file, which gets device pointers");
    CLI::Option* python = app.add_flag("--python", arguments_.wants_python,
                                       "Write a .py file, which gets PyTorch's tensors")
                              ->excludes(cuda);
    app.add_flag("--triton", arguments_.wants_triton,
                 "Write a .py file, which gets tensors on cuda")
        ->excludes(cuda)
        ->excludes(python);
  }

  void add_fuzz() {
    CLI::App& app = add_command("fuzz", "Search for faults, and shrink each one",
                                {"fuzz softmax_test.cpp src/softmax.cpp -- -Iinclude",
                                 "fuzz 'onnxruntime.*' --time 600 --known out/findings.json"},
                                run_fuzz);
    add_search_options(app);
    add(app, "--corpus", "DIR", arguments_.corpus,
        "Start from the cases kept here, and add to them");
  }

  void add_replay() {
    CLI::App& app = add_command(
        "replay", "Run saved cases, with every check",
        {"replay case.json --on softmax_test.cpp", "replay corpus --on cpu --on cuda"}, run_replay);
    add(app, "cases", "CASE", arguments_.case_files,
        "Case files, ONNX test cases, or folders of either")
        ->required();
    add(app, "--on", "TARGET|FILE|oracle", arguments_.selection.words,
        "A target, a backend, your own file, or 'oracle' to check a case's outputs")
        ->required();
    add_running_options(app);
    add_choice(app, "--compute-sanitizer",
               {"memcheck", "initcheck", "synccheck", "racecheck", "all"}, arguments_.checkers,
               "Also run each case under this tool of NVIDIA's; implies --device gpu");
  }

  void add_minimize() {
    CLI::App& app = add_command(
        "minimize", "Shrink a failing case",
        {"minimize big.json --on onnxruntime", "minimize crash-5f2a --on softmax_test.cpp",
         "minimize x.npy --op Softmax --attr axis=0 --on cpu"},
        run_minimize);
    add(app, "case", "CASE", arguments_.case_files,
        "A case file, an ONNX test-case folder, a libFuzzer artifact, a .npy file for each input, or sizes such as rows=197")
        ->required();
    add(app, "--on", "TARGET|FILE", arguments_.selection.words,
        "A target, a backend, or your own file")
        ->required();
    add(app, "--op", "OPERATOR", arguments_.op, "The operator whose inputs the .npy files are");
    add(app, "--attr", "NAME=VALUE", arguments_.attributes, "One of its attributes or parameters");
    add_running_options(app);
    add_finding_options(app);
  }

  void add_nightly() {
    CLI::App& app = add_command(
        "nightly",
        "Continue the last search, fail on findings that are not accepted, and write the reports",
        {"nightly fuzz/*.cpp --time 3600 --known known --regressions fuzz/cases -- -Iinclude"},
        run_nightly);
    add_search_options(app);
    add(app, "--state", "DIR", arguments_.state,
        "Keeps the corpus and the findings from one run to the next; .shapefuzz by default");
    add(app, "--regressions", "CASE", arguments_.regressions,
        "A case file, or a folder of them, to run first");
  }

  void add_accept() {
    CLI::App& app = add_command(
        "accept", "Accept findings, so that a run with --known does not fail for them",
        {"accept my_softmax-2fd9 --from out --to known --why 'our rows are padded to 8'"},
        run_accept);
    add(app, "ids", "ID", arguments_.ids, "The findings, as their folders are named")->required();
    add(app, "--from", "DIR", arguments_.out, "Where a run wrote them; out by default");
    add(app, "--to", "DIR", arguments_.accepted_folder,
        "The folder of accepted findings, to commit; known by default");
    add(app, "--why", "TEXT", arguments_.why,
        "The reason, which is shown whenever they are found again");
  }

  void add_report() {
    CLI::App& app =
        add_command("report", "Merge runs, and write the page, SARIF, JUnit and a summary",
                    {"report shard-0 shard-1 --out merged"}, run_report);
    add(app, "runs", "DIR", arguments_.case_files, "Folders that fuzz wrote, earliest first")
        ->required();
    add_out(app);
    add(app, "--state", "DIR", arguments_.state,
        "Also keep the findings here, as nightly does when it has no shards");
  }

  void add_list() {
    CLI::App& app =
        add_command("list", "List targets and their signatures",
                    {"list 'cuda.*'", "list softmax_test.cpp", "list --operators"}, run_list);
    add(app, "what", "GLOB|FILE", arguments_.selection.words, "Globs, or your own files");
    app.add_flag("--operators", arguments_.lists_operators,
                 "List the operators that a signature may name, instead")
        ->excludes("what");
    app.add_flag("--libraries", arguments_.lists_libraries,
                 "Show which operators each real library has, instead")
        ->excludes("what", "--operators");
    add_compiling_options(app);
    for (const char* name : {"--compiler", "--target"}) app.get_option(name)->needs("what");
  }

  void add_helper_commands() {
    add_command("doctor",
                "Try the compiler, sanitizers, CUDA and libraries, and say how to fix each",
                {"doctor"}, run_doctor);
    add_choice(
        add_command("completion", "Print a shell's completion script",
                    {"completion bash > ~/.local/share/bash-completion/completions/shapefuzz",
                     "completion zsh > \"${fpath[1]}/_shapefuzz\"",
                     "completion fish > ~/.config/fish/completions/shapefuzz.fish"},
                    run_completion),
        "shell", {"bash", "zsh", "fish"}, arguments_.shell, "The shell")
        ->required();
    // This command has no function, since run() rewrites it as --help before parsing.
    add_command("help", "Show a command's options and examples", {"help fuzz"}, nullptr)
        .add_option("command", "The command")
        ->type_name("COMMAND");
  }

  CLI::App app_;
  Arguments arguments_;
  Run run_ = nullptr;
};

}  // namespace
}  // namespace shapefuzz

int main(int argc, char** argv) {
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  try {
    return shapefuzz::CommandLine().run({argv + 1, argv + argc});
  } catch (const shapefuzz::Abandoned&) {
    std::fputs("shapefuzz: interrupted\n", stderr);
  } catch (const shapefuzz::LocatedError& error) {
    std::fprintf(stderr, "%s\n", error.what());
  } catch (const std::filesystem::filesystem_error& error) {
    std::fprintf(stderr, "shapefuzz: cannot use %s: %s\n",
                 error.path1().empty() ? "the current folder" : error.path1().c_str(),
                 error.code().message().c_str());
  } catch (const std::exception& error) {
    std::fprintf(stderr, "shapefuzz: %s\n", error.what());
  }
  return shapefuzz::exit_not_done;
}
