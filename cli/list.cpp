#include "cli/catalog.hpp"
#include "oracles/operator_table.hpp"
#include "reports/text.hpp"

namespace shapefuzz {

int run_list(const Arguments& arguments) {
  if (arguments.lists_operators) {
    fmt::print("{}", operator_table());
    return exit_nothing_new;
  }
  Selected selected = Catalog().find(arguments.selection);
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
