// Turns PTX's .loc directives into debug information, from which a finding gets its source line.
#pragma once

#include <llvm/IR/DIBuilder.h>

#include <array>
#include <map>
#include <string>

#include "cudasim/lower/ptx/parser.hpp"

namespace shapefuzz::cudasim {

// The tables to which a .loc refers.
struct SourceNames {
  std::map<std::string, std::string> files;      // By number.
  std::map<std::string, std::string> functions;  // By the label of the mangled name.
};

class SourceLines {
 public:
  SourceLines(llvm::Module& module, SourceNames names);

  // Returns the place of the function's first instructions. `first` is its first .loc, or null.
  llvm::DILocation* begin_function(llvm::Function& function, const PtxStatement* first);
  // `directive` is `.loc FILE LINE COLUMN`, which may go on with `, function_name LABEL, inlined_at
  // FILE LINE COLUMN`.
  llvm::DILocation* location_of(const PtxStatement& directive);
  void finish() { builder_.finalize(); }

 private:
  // A file's number, a line and a column.
  using Place = std::array<std::string, 3>;

  llvm::DIFile* file_numbered(const std::string& number);
  llvm::DISubprogram* make_function(llvm::StringRef mangled_name, llvm::DIFile* file);
  llvm::DILocation* make_location(const Place& place, llvm::DISubprogram* function,
                                  llvm::DILocation* caller);

  llvm::DIBuilder builder_;
  SourceNames names_;
  llvm::DISubprogram* function_ = nullptr;
  std::map<std::string, llvm::DISubprogram*> inlined_;
  // A .loc names only its direct caller's place. The latest .loc at that place has the rest.
  std::map<Place, llvm::DILocation*> latest_;
};

}  // namespace shapefuzz::cudasim
