// Cases as text. docs/formats.md describes the format.
#pragma once

#include <string>
#include <string_view>

#include "core/case.hpp"
#include "core/files.hpp"

namespace shapefuzz {

// Of one case, and of all the cases that one file or folder holds.
inline constexpr int64_t most_elements_in_all = 8 * max_elements;

// Counts the elements of cases as they are read, and throws Error past that limit.
class ElementCount {
 public:
  explicit ElementCount(std::string origin) : origin_(std::move(origin)) {}

  void add(const Tensor& tensor);
  void add(const Case& c);

 private:
  std::string origin_;
  int64_t elements_ = 0;
};

// `origin` names the text in messages.
Case parse_case(std::string_view text, const std::string& origin);
Case read_case_file(const Path& path);

std::string case_text(const Case& c);

// The path itself, or the case files in that folder and the folders below it, in order.
std::vector<Path> case_files_in(const Path& path);

}  // namespace shapefuzz
