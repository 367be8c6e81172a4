// Implements `shapefuzz init`, which writes a starter test for an operator.

#include <strings.h>

#include "cli/commands/commands.hpp"
#include "cli/starters/starter.hpp"
#include "cli/starters/starter_signature.hpp"
#include "support/base/error.hpp"
#include "support/text/shell_text.hpp"
#include "support/text/words.hpp"
#include "targets/python/python_kind.hpp"
#include "targets/toolchain/arguments.hpp"

namespace shapefuzz {
namespace {

// Finds an operator by its name in any letter case or in snake case, such as "reduce_sum".
const Operator& operator_named(const std::string& word) {
  std::vector<std::string> names;
  for (const Operator* op : all_operators()) {
    if (strcasecmp(op->name.c_str(), word.c_str()) == 0 || snake_case(op->name) == word) return *op;
    names.push_back(op->name.str());
  }
  if (!closest(word, names).empty()) fail("{}", unknown_operator(word));
  fail("{}. Any other needs a SHAPEFUZZ_REFERENCE of your own.", unknown_operator(word));
}

// Writes a file that must not exist yet. A partly written file is removed.
void write_new_file(const Path& file, const std::string& text) {
  if (file.has_parent_path()) create_directories(file.parent_path());
  std::FILE* stream = std::fopen(file.c_str(), "wx");
  if (stream == nullptr && errno == EEXIST)
    fail("{} exists, and is left as it is; name another file after the operator", file.string());
  if (stream == nullptr) fail("cannot write {}: {}", file.string(), std::strerror(errno));
  const bool is_written = std::fputs(text.c_str(), stream) >= 0;
  if (std::fclose(stream) == 0 && is_written) return;
  const int cause = errno;
  std::filesystem::remove(file);
  fail("cannot write {}: {}", file.string(), std::strerror(cause));
}

}  // namespace

int run_init(const Arguments& arguments) {
  const Operator& op = operator_named(arguments.op);
  const bool wants_python = arguments.wants_python || arguments.wants_triton;
  const std::string usual_name =
      wants_python ? "test_" + snake_case(op.name) + ".py"
                   : snake_case(op.name) + (arguments.wants_cuda ? "_test.cu" : "_test.cpp");
  const Path file = arguments.starter_file.empty() ? usual_name : arguments.starter_file;
  const bool is_cuda = kind_of(file) == FileKind::cuda;
  const bool is_python = is_python_file(file);
  const bool suits_options = wants_python ? is_python
                             : arguments.wants_cuda
                                 ? is_cuda
                                 : is_python || is_cuda || kind_of(file) == FileKind::cpp;
  if (!suits_options)
    fail("the file's name must end in {}, and '{}' does not",
         wants_python           ? ".py"
         : arguments.wants_cuda ? ".cu"
                                : ".cpp, .cu or .py",
         file.string());

  const std::string signature = starter_signature(op);
  write_new_file(file, is_python ? python_starter_text(signature, arguments.wants_triton)
                                 : starter_text(signature, is_cuda));
  fmt::print(
      "Wrote {}. It fails until you call your kernel there, as its comments show. Then run:\n  {}\n",
      file.string(), shell_text({"shapefuzz", "fuzz", file}));
  return exit_nothing_new;
}

}  // namespace shapefuzz
