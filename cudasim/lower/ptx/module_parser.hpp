// Splits a PTX module, as nvcc writes it, into its variables and functions.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cudasim/lower/ptx/parser.hpp"
#include "cudasim/lower/ptx/source_lines.hpp"

namespace shapefuzz::cudasim {

// These statements are ours. They stand around the text of an asm statement in a whole function.
constexpr const char* begin_asm_mark = ".begin_asm";
constexpr const char* end_asm_mark = ".end_asm";

struct PtxFunction {
  std::string name;
  bool is_kernel = false;
  std::vector<PtxVariable> results;
  std::vector<PtxVariable> parameters;
  std::uint64_t max_threads = 0;    // From .maxntid, or zero.
  std::string cluster;              // The sizes after .reqnctapercluster, if any.
  std::optional<std::string> body;  // For PtxParser. A declaration has none.

  // Returns the results and then the parameters, as the function in the IR takes them.
  std::vector<PtxVariable> arguments() const {
    std::vector<PtxVariable> all = results;
    all.insert(all.end(), parameters.begin(), parameters.end());
    return all;
  }
};

struct PtxModule {
  std::vector<PtxVariable> variables;
  std::vector<PtxFunction> functions;
  SourceNames names;
};

PtxModule parse_module(std::string_view text);

}  // namespace shapefuzz::cudasim
