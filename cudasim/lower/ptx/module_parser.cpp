#include "cudasim/lower/ptx/module_parser.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include <stdexcept>
#include <tuple>

namespace shapefuzz::cudasim {
namespace {

using llvm::StringRef;

// Reads a .file directive's path, in which nvcc writes unusual bytes in octal.
std::string unquoted(StringRef text) {
  std::string path;
  for (text = text.split('"').second; !text.empty() && text[0] != '"'; text = text.drop_front()) {
    unsigned byte = static_cast<unsigned char>(text[0]);
    if (text.consume_front("\\")) {
      const bool is_octal = !text.take_front(3).getAsInteger(8, byte);
      if (is_octal)
        text = text.drop_front(2);
      else
        byte = static_cast<unsigned char>(text[0]);
    }
    path += static_cast<char>(byte);
  }
  return path;
}

// Reads a line of the .debug_str section, which holds labels and lists of bytes.
void read_strings(StringRef line, std::string& label, SourceNames& names) {
  if (line.consume_back(":")) label = line;
  if (!line.consume_front(".b8")) return;
  for (const StringRef number : llvm::split(line, ',')) {
    int byte = 0;
    if (!number.trim().getAsInteger(10, byte) && byte != 0)
      names.functions[label] += static_cast<char>(byte);
  }
}

// Takes out the directives that end with their lines, but for .loc, which gets a semicolon.
std::string read_line_directives(StringRef text, SourceNames& names) {
  std::string rest, label;
  bool is_in_section = false;
  for (const StringRef whole : llvm::split(text, '\n')) {
    StringRef line = whole.trim();
    const StringRef word = llvm::getToken(line).first;
    if (is_in_section || word == ".section") {
      read_strings(line, label, names);
      is_in_section = !line.ends_with("}");
    } else if (word == ".file") {
      names.files[llvm::getToken(line.drop_front(word.size())).first.str()] = unquoted(line);
    } else if (line == "// begin inline asm" || line == "// end inline asm") {
      rest += std::string(line.contains("begin") ? begin_asm_mark : end_asm_mark) + ";\n";
    } else if (word != ".version" && word != ".target" && word != ".address_size") {
      rest += line.split("//").first.str() + (word == ".loc" ? ";\n" : "\n");
    }
  }
  return rest;
}

// Takes a list in parentheses from the front of the text, if there is one.
std::vector<PtxVariable> take_parameters(StringRef& text) {
  std::vector<PtxVariable> parameters;
  text = text.ltrim();
  if (!text.consume_front("(")) return parameters;
  StringRef list;
  std::tie(list, text) = text.split(')');
  for (const StringRef one : llvm::split(list, ',')) {
    if (!one.trim().empty()) parameters.push_back(parse_variable(one));
  }
  return parameters;
}

// `text` follows .entry or .func.
PtxFunction parse_heading(StringRef text, bool is_kernel) {
  PtxFunction function{.is_kernel = is_kernel, .results = take_parameters(text)};
  text = text.ltrim();
  function.name = text.substr(0, text.find_first_of("( \t\n"));
  text = text.drop_front(function.name.size());
  function.parameters = take_parameters(text);
  llvm::SmallVector<StringRef> match;
  if (llvm::Regex(R"(\.maxntid ([0-9, ]+))").match(text, &match)) {
    function.max_threads = 1;
    for (const StringRef size : llvm::split(match[1], ','))
      function.max_threads *= std::stoi(size.str());
  }
  if (llvm::Regex(R"(\.reqnctapercluster ([0-9, ]+))").match(text, &match))
    function.cluster = match[1];
  return function;
}

// Takes a block in braces from the front of the text.
StringRef take_block(StringRef& text) {
  std::size_t end = 0;
  for (int depth = 0; end == 0 || depth > 0; ++end) {
    if (end == text.size()) throw std::runtime_error("a PTX function has no end");
    depth += (text[end] == '{') - (text[end] == '}');
  }
  const StringRef block = text.take_front(end);
  text = text.drop_front(end);
  return block;
}

}  // namespace

PtxModule parse_module(std::string_view text) {
  PtxModule module;
  const std::string declarations = read_line_directives(text, module.names);
  const llvm::Regex function_word(R"(\.(entry|func)[[:space:]](.*))");
  for (StringRef rest = declarations; !(rest = rest.ltrim(" \t\n;")).empty();) {
    const StringRef heading = rest.substr(0, rest.find_first_of("{;"));
    llvm::SmallVector<StringRef> match;
    if (function_word.match(heading, &match)) {
      PtxFunction& function =
          module.functions.emplace_back(parse_heading(match[2], match[1] == "entry"));
      rest = rest.drop_front(heading.size());
      if (rest.starts_with("{")) function.body = take_block(rest);
      continue;
    }
    StringRef statement;
    std::tie(statement, rest) = rest.split(';');
    if (PtxVariable variable = parse_variable(statement); !variable.space.empty())
      module.variables.push_back(std::move(variable));
  }
  return module;
}

}  // namespace shapefuzz::cudasim
