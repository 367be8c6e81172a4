// Pairs values with their C++ source text, so that one description of a call can be both run and
// printed as a reproducer.
#pragma once

#include <fmt/format.h>

#include <oneapi/dnnl/dnnl.hpp>

#include "kernels/common/adapter.hpp"

namespace kernels::onednn {

using shapefuzz::Call;
using shapefuzz::DType;
using std::int64_t;

// Reproducers declare the same names, so the text that SPELLED captures compiles there too.
using dnnl::algorithm;
using dnnl::normalization_flags;
using dnnl::prop_kind;
using data_type = dnnl::memory::data_type;
using format_tag = dnnl::memory::format_tag;

template <class T>
struct Spelled {
  T value;
  std::string text;
};

#define SPELLED(...) (::kernels::onednn::Spelled<decltype(__VA_ARGS__)>{__VA_ARGS__, #__VA_ARGS__})

template <class T>
std::string text_of(const Spelled<T>& spelled) {
  return spelled.text;
}
inline std::string text_of(int64_t value) {
  return value == DNNL_RUNTIME_DIM_VAL ? "DNNL_RUNTIME_DIM_VAL" : std::to_string(value);
}
inline std::string text_of(float value) {
  return cpp_real(value) + (std::isfinite(value) ? "f" : "");
}
template <class T>
std::string text_of(const std::vector<T>& items) {
  std::string text;
  for (const T& item : items) text += (text.empty() ? "" : ", ") + text_of(item);
  return "{" + text + "}";
}

template <class T>
const T& value_of(const Spelled<T>& spelled) {
  return spelled.value;
}
template <class T>
const T& value_of(const T& value) {
  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): it is only ever passed on to a call.
  return value;
}

}  // namespace kernels::onednn
