// What the adapters of real libraries share. It is all inline, since each links another C++ world.
#pragma once

#include <charconv>
#include <cmath>
#include <cstring>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include <shapefuzz/backend.hpp>
#include <shapefuzz/native_call.hpp>

namespace kernels {

using DimList = std::vector<std::int64_t>;

// Registers a target named after the signature's operator, or OPERATOR.FORM if there are several.
// Returns the name.
inline const char* register_operator(shapefuzz::Backend& backend, std::string signature,
                                     std::string_view form = "") {
  static std::deque<std::string> kept;
  std::string name = signature.substr(0, signature.find('('));
  if (!form.empty()) name.append(".").append(form);
  const char* kept_name = kept.emplace_back(std::move(name)).c_str();
  shapefuzz::register_target(
      {kept_name, kept.emplace_back(std::move(signature)).c_str(), "", 0, &backend});
  return kept_name;
}

// For the abbreviations in a table's signatures.
inline void replace_all(std::string& text, std::string_view old, std::string_view replacement) {
  for (std::size_t at = text.find(old); at != std::string::npos;
       at = text.find(old, at + replacement.size()))
    text.replace(at, old.size(), replacement);
}

inline std::size_t bytes_of(const shapefuzz::TensorView& tensor) {
  return tensor.elements * size_of(tensor.dtype);
}

// For a dense result in the library's own memory.
inline void hand_over(shapefuzz::Call& call, int index, shapefuzz::Ints shape, const void* data,
                      std::size_t bytes) {
  call.set_output_shape(index, shape);
  const shapefuzz::TensorView& ours = call.output(index);
  // Only a case with no right answer can have another type than the library gave.
  if (bytes > 0 && bytes == bytes_of(ours)) std::memcpy(ours.data, data, bytes);
}

// Whether the first output lies over that input.
inline bool is_in_place(shapefuzz::Call& call, int input = 0) {
  return &call.output(0) == call.input(input);
}

// Pieces of reproducers.

inline std::string input_name(int index) { return "in" + std::to_string(index); }

// "2, 3".
inline std::string listed(shapefuzz::Ints values) {
  std::string text;
  for (const std::int64_t value : values)
    text.append(text.empty() ? "" : ", ").append(std::to_string(value));
  return text;
}

// Exact, and with a point or an exponent. `infinity` and `nan` are the language's names.
inline std::string real_literal(double value, const std::string& infinity, const char* nan) {
  if (std::isnan(value)) return nan;
  if (std::isinf(value)) return value < 0 ? "-" + infinity : infinity;
  char digits[32];
  const std::string text(digits, std::to_chars(digits, std::end(digits), value).ptr);
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}
inline std::string python_real(double value) { return real_literal(value, "np.inf", "np.nan"); }
inline std::string cpp_real(double value) { return real_literal(value, "INFINITY", "NAN"); }

}  // namespace kernels
