#include "cudasim/lower/ptx/source_lines.hpp"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Module.h>

#include <filesystem>

namespace shapefuzz::cudasim {

SourceLines::SourceLines(llvm::Module& module, SourceNames names)
    : builder_(module), names_(std::move(names)) {
  module.addModuleFlag(llvm::Module::Warning, "Debug Info Version", llvm::DEBUG_METADATA_VERSION);
  builder_.createCompileUnit(llvm::dwarf::DW_LANG_C_plus_plus, file_numbered("1"),
                             "shapefuzz-lower", true, "", 0);
}

llvm::DILocation* SourceLines::begin_function(llvm::Function& function, const PtxStatement* first) {
  function_ =
      make_function(function.getName(),
                    file_numbered(first == nullptr ? "1" : first->operands.at(0).terms.at(0)));
  function.setSubprogram(function_);
  latest_.clear();
  return llvm::DILocation::get(function.getContext(), 0, 0, function_);
}

llvm::DILocation* SourceLines::location_of(const PtxStatement& directive) {
  const auto place_in = [&](std::size_t operand, std::size_t first) {
    const std::vector<std::string>& terms = directive.operands.at(operand).terms;
    return Place{terms.at(first), terms.at(first + 1), terms.at(first + 2)};
  };
  const Place place = place_in(0, 0);
  if (directive.operands.size() < 3)
    return latest_[place] = make_location(place, function_, nullptr);

  const std::string& label = directive.operands[1].terms.at(1);
  llvm::DISubprogram*& inlined = inlined_[label];
  if (inlined == nullptr) inlined = make_function(names_.functions[label], file_numbered(place[0]));
  const Place call = place_in(2, 1);
  llvm::DILocation* caller =
      latest_.contains(call) ? latest_[call] : make_location(call, function_, nullptr);
  return latest_[place] = make_location(place, inlined, caller);
}

llvm::DIFile* SourceLines::file_numbered(const std::string& number) {
  const std::filesystem::path path =
      names_.files.contains(number) ? names_.files[number] : "module.ptx";
  return builder_.createFile(path.string(), std::filesystem::current_path().string());
}

llvm::DISubprogram* SourceLines::make_function(llvm::StringRef mangled_name, llvm::DIFile* file) {
  return builder_.createFunction(file, llvm::demangle(mangled_name), mangled_name, file, 0,
                                 builder_.createSubroutineType(builder_.getOrCreateTypeArray({})),
                                 0, llvm::DINode::FlagZero, llvm::DISubprogram::SPFlagDefinition);
}

llvm::DILocation* SourceLines::make_location(const Place& place, llvm::DISubprogram* function,
                                             llvm::DILocation* caller) {
  return llvm::DILocation::get(function->getContext(), std::stoi(place[1]), std::stoi(place[2]),
                               builder_.createLexicalBlockFile(function, file_numbered(place[0])),
                               caller);
}

}  // namespace shapefuzz::cudasim
