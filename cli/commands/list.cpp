// Implements `shapefuzz list`, which prints the targets with their signatures, or a table of
// operators or libraries.

#include "cli/commands/commands.hpp"
#include "oracles/framework/operator_table.hpp"
#include "support/text/words.hpp"
#include "targets/catalog/library_table.hpp"

namespace shapefuzz {

int run_list(const Arguments& arguments) {
  if (arguments.lists_operators || arguments.lists_libraries) {
    fmt::print("{}", arguments.lists_operators ? operator_table() : library_table(Catalog()));
    return exit_nothing_new;
  }
  const Catalog catalog;
  Selected selected = catalog.find(arguments.selection);
  std::vector<std::pair<std::string, std::string>> rows;
  for (Target& target : selected.targets) {
    target.prepare();
    rows.emplace_back(target.name, printable(target.declaration.signature));
  }
  for (const Unavailable& target : selected.unavailable)
    rows.emplace_back(target.name, "unavailable. " + target.remedy);

  std::size_t width = 0;
  for (const auto& row : rows) width = std::max(width, row.first.size());
  for (const auto& [name, text] : rows) fmt::print("{:<{}}  {}\n", name, width, text);
  return exit_nothing_new;
}

}  // namespace shapefuzz
