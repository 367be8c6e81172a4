#include "cli/commands/completion.hpp"

#include <regex>
#include <sstream>

#include "cli/commands/commands.hpp"
#include "cli/completion_scripts.hpp"
#include "targets/catalog/catalog.hpp"
#include "targets/common/manifest.hpp"
#include "targets/toolchain/arguments.hpp"

namespace shapefuzz {
namespace {

// Prints the completions of `word`, given the words before it on the command line.
class Completer {
 public:
  Completer(const Syntax& syntax, std::vector<std::string> before, std::string word)
      : syntax_(syntax), before_(std::move(before)), word_(std::move(word)) {}

  void complete() {
    if (before_.empty()) {
      offer_commands();
      if (word_.starts_with("-")) offer_values("--help|--version");
    } else if (std::ranges::count(before_, "--") > 0) {
      offer_values("FILE");
    } else if (const auto command = std::ranges::find(syntax_, before_[0], &CommandSyntax::name);
               command != syntax_.end()) {
      complete_within(command->options);
    }
  }

 private:
  // Completes an option's value, an option's name or a positional argument of one command.
  void complete_within(const std::vector<OptionSyntax>& options) {
    const auto value_of = [&](const std::string& name) {
      const auto option = std::ranges::find(options, name, &OptionSyntax::name);
      return option == options.end() || option->is_positional() ? "" : option->value;
    };
    if (const std::string value = value_of(before_.back()); !value.empty())
      return offer_values(value);
    if (const std::size_t equals = word_.find('=');
        word_.starts_with("--") && equals != std::string::npos) {
      const std::string value = value_of(word_.substr(0, equals));
      keep(equals + 1);
      return offer_values(value);
    }
    int positionals = 0;
    for (std::size_t index = 1; index < before_.size(); ++index)
      positionals += !before_[index].starts_with("-") && value_of(before_[index - 1]).empty();
    for (const OptionSyntax& option : options) {
      if (option.is_positional() == word_.starts_with("-")) continue;
      if (!option.is_positional()) {
        offer(option.name, option.description);
      } else if (positionals-- == 0 || option.repeats) {
        return offer_values(option.value);
      }
    }
  }

  // Sets aside the start of the word, such as "--export=onnx,", so that only the rest is completed.
  void keep(std::size_t length) {
    kept_ += word_.substr(0, length);
    word_.erase(0, length);
  }

  void offer(const std::string& word, const std::string& description = "") const {
    if (word.starts_with(word_))
      fmt::print("{}{}{}{}\n", kept_, word, description.empty() ? "" : "\t", description);
  }

  // Offers every word that fits `value`, which is written as in OptionSyntax::value.
  void offer_values(std::string value) {
    if (const std::size_t list = value.find(",..."); list != std::string::npos) {
      value.erase(list);
      keep(word_.rfind(',') + 1);
    }
    std::istringstream alternatives(value);
    for (std::string kind; std::getline(alternatives, kind, '|');) {
      if (kind == "FILE" || kind == "CASE") fmt::print(":files\n");
      if (kind == "DIR") fmt::print(":folders\n");
      if (kind == "GLOB" || kind == "TARGET") offer_targets();
      if (kind == "COMMAND") offer_commands();
      if (kind == "OPERATOR") offer_operators();
      if (std::isupper(kind[0]) == 0) offer(kind);
    }
  }

  void offer_commands() const {
    for (const CommandSyntax& command : syntax_) offer(command.name, command.description);
  }

  void offer_operators() const {
    for (const Operator* op : all_operators()) offer(op->name.str());
  }

  void offer_targets() const {
    if (before_.back() == "--only" && offer_users_kernels()) return;
    const Catalog catalog;
    for (const Manifest& manifest : read_manifests(catalog.config().installation)) {
      if (manifest.module.library.empty()) continue;
      offer(manifest.backend);
      // A library takes up to a second to load, so its targets wait until it has been named.
      if (!word_.starts_with(manifest.backend)) {
        offer(manifest.backend + ".");
        continue;
      }
      for (const Target& target : catalog.find({.words = {manifest.backend}}).targets)
        offer(target.name);
    }
  }

  // Offers the kernels declared in the source files on the command line, and returns whether there
  // are any such files. It searches their text, since a key press must not wait for a compiler.
  bool offer_users_kernels() const {
    const std::regex declaration(R"(SHAPEFUZZ_(?:KERNEL|TORCH_OPERATOR)\(\s*(\w+))");
    bool names_a_file = false;
    for (const Path file : before_) {
      if ((kind_of(file) != FileKind::cpp && kind_of(file) != FileKind::cuda) ||
          !is_regular_file(file))
        continue;
      names_a_file = true;
      const std::string text = read_file(file);
      for (std::sregex_iterator match(text.begin(), text.end(), declaration), end; match != end;
           ++match)
        offer(match->str(1));
    }
    return names_a_file;
  }

  const Syntax& syntax_;
  const std::vector<std::string> before_;
  std::string kept_;
  std::string word_;
};

}  // namespace

void print_completions(const Syntax& syntax, std::vector<std::string> words) {
  if (words.empty()) return;
  // Bash leaves an open quote on the word, and makes a word of each '='.
  std::string word = words.back();
  word.erase(0, word.find_first_not_of("='\""));
  words.pop_back();
  std::erase(words, "=");
  Completer(syntax, std::move(words), std::move(word)).complete();
}

int run_completion(const Arguments& arguments) {
  fmt::print("{}", completion_scripts.at(arguments.shell));
  return exit_nothing_new;
}

}  // namespace shapefuzz
