// Provides the helpers that the adapters of third-party libraries share. They are all inline
// because each adapter is linked separately, against its own library's C++ dependencies.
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

template <auto Write>
void give_source(void* backend, shapefuzz_call* call) {
  shapefuzz::NativeCall source;
  (static_cast<shapefuzz::Backend*>(backend)->*Write)(shapefuzz::Call::of(call), source);
  shapefuzz_give_source(call, source.heading.c_str(), source.body.c_str(), source.refusal.c_str());
}

// A target whose backend also writes reproducers.
inline shapefuzz_target library_target(const shapefuzz::TargetDeclaration& declared) {
  shapefuzz_target target = c_target_of(declared);
  target.write_call = give_source<&shapefuzz::Backend::write_call>;
  target.write_inference = give_source<&shapefuzz::Backend::write_inference>;
  return target;
}

// Registers a target named after the signature's operator, or OPERATOR.FORM if there are several.
// Returns the name.
inline const char* register_operator(shapefuzz::Backend& backend, std::string signature,
                                     std::string_view form = "") {
  static std::deque<std::string> kept;
  std::string name = signature.substr(0, signature.find('('));
  if (!form.empty()) name.append(".").append(form);
  const char* kept_name = kept.emplace_back(std::move(name)).c_str();
  const shapefuzz_target target =
      library_target({kept_name, kept.emplace_back(std::move(signature)).c_str(), "", 0, &backend});
  shapefuzz_register_target(&target);
  return kept_name;
}

// Replaces every `old` in `text`. The operator tables use it to expand abbreviations in signatures.
inline void replace_all(std::string& text, std::string_view old, std::string_view replacement) {
  for (std::size_t at = text.find(old); at != std::string::npos;
       at = text.find(old, at + replacement.size()))
    text.replace(at, old.size(), replacement);
}

inline std::size_t bytes_of(const shapefuzz::TensorView& tensor) {
  return bytes_for(tensor.dtype, tensor.elements);
}

// Gives the harness a dense result that lies in the library's own memory: sets the shape of output
// `index`, and copies the data into it.
inline void hand_over(shapefuzz::Call& call, int index, shapefuzz::Ints shape, const void* data,
                      std::size_t bytes) {
  call.set_output_shape(index, shape);
  const shapefuzz::TensorView& ours = call.output(index);
  // The sizes can differ only for an invalid case, where we do not know the output's type.
  if (bytes > 0 && bytes == bytes_of(ours)) std::memcpy(ours.data, data, bytes);
}

// Returns whether the first output shares its memory with the given input.
inline bool is_in_place(shapefuzz::Call& call, int input = 0) {
  return &call.output(0) == call.input(input);
}

// The rest of this file formats pieces of source code for reproducers.

inline std::string input_name(int index) { return "in" + std::to_string(index); }

// Joins the values with commas, as in "2, 3".
inline std::string listed(shapefuzz::Ints values) {
  std::string text;
  for (const std::int64_t value : values)
    text.append(text.empty() ? "" : ", ").append(std::to_string(value));
  return text;
}

// Returns a literal that reads back as exactly `value`, and always has a point or an exponent.
// `infinity` and `nan` are the target language's names for those values.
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
