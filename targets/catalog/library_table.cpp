#include "targets/catalog/library_table.hpp"

#include <set>

#include "targets/library/library_kind.hpp"

namespace shapefuzz {

std::string library_table(const Catalog& catalog) {
  std::map<std::string, std::set<std::string_view>> by_library;
  for (const Manifest& manifest : library_manifests(catalog.config().installation)) {
    if (manifest.module.library.empty()) continue;
    for (const Target& target : catalog.prepare({.words = {manifest.backend}}))
      by_library[manifest.backend].insert(target.contract->op().name);
  }
  if (by_library.empty()) fail("no real library is built; run ./dev build all");

  const auto row = [&](std::string_view heading, const auto& cell_of) {
    std::string text = fmt::format("| {} |", heading);
    for (const auto& [library, operators] : by_library)
      text += fmt::format(" {} |", cell_of(library, operators));
    return text + "\n";
  };
  std::string table = row("Operator", [](const auto& library, const auto&) { return library; }) +
                      row("---", [](const auto&, const auto&) { return ":-:"; });
  for (const Operator* op : all_operators())
    table += row(op->name, [&](const auto&, const auto& operators) {
      return operators.contains(op->name) ? "x" : "";
    });
  return table + row("In all", [](const auto&, const auto& operators) { return operators.size(); });
}

}  // namespace shapefuzz
