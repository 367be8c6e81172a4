#include "cli/commands/syntax.hpp"

#include <algorithm>

#include "support/base/error.hpp"
#include "support/text/words.hpp"

namespace shapefuzz {
namespace {

template <class Named>
std::vector<std::string> names_of(const std::vector<Named>& all) {
  std::vector<std::string> names;
  std::ranges::transform(all, std::back_inserter(names), &Named::name);
  return names;
}

}  // namespace

void check_spelling(const Syntax& syntax, const std::vector<std::string>& words) {
  if (words.empty() || words[0].starts_with("-")) return;
  const auto command = std::ranges::find(syntax, words[0], &CommandSyntax::name);
  if (command == syntax.end())
    fail("there is no command '{}'; {}", words[0], suggest(words[0], names_of(syntax)));

  std::vector<std::string> options = names_of(command->options);
  std::erase_if(options, [](const std::string& name) { return !name.starts_with("--"); });
  bool is_a_value = false;
  for (const std::string& word : words) {
    if (std::exchange(is_a_value, false) || !word.starts_with("-") || word == "-" || word == "-h")
      continue;
    if (!word.starts_with("--"))
      fail("{} has no option '{}'; compiler flags go last, after --", command->name, word);
    const std::string name = word.substr(0, word.find('='));
    const auto option = std::ranges::find(command->options, name, &OptionSyntax::name);
    if (option == command->options.end())
      fail("{} has no option '{}'; {}", command->name, name, suggest(name, options));
    is_a_value = name == word && !option->value.empty();
  }
}

}  // namespace shapefuzz
