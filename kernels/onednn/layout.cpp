#include "kernels/onednn/layout.hpp"

#include <array>
#include <map>

namespace kernels::onednn {
namespace {

struct ElementType {
  Spelled<data_type> in_library;
  const char* in_cpp;
};

const ElementType& element_type(DType dtype) {
  // oneDNN has no bool. We use s8, since a comparison writes 0 or 1, and a condition must be s8.
  static const std::map<DType, ElementType> types = {
      {DType::f16, {SPELLED(data_type::f16), "_Float16"}},
      {DType::bf16, {SPELLED(data_type::bf16), "__bf16"}},
      {DType::f32, {SPELLED(data_type::f32), "float"}},
      {DType::i8, {SPELLED(data_type::s8), "int8_t"}},
      {DType::i32, {SPELLED(data_type::s32), "int32_t"}},
      {DType::u8, {SPELLED(data_type::u8), "uint8_t"}},
      {DType::boolean, {SPELLED(data_type::s8), "int8_t"}}};
  return types.at(dtype);
}

// Returns the layout's format tag, or null if it needs strides. A row-major layout gets a tag too,
// since that is how oneDNN's users describe one.
const Spelled<format_tag>* tag_of(const Layout& layout) {
  static const std::array row_major_tags = {
      SPELLED(format_tag::a),      SPELLED(format_tag::ab),    SPELLED(format_tag::abc),
      SPELLED(format_tag::abcd),   SPELLED(format_tag::abcde), SPELLED(format_tag::abcdef),
      SPELLED(format_tag::abcdefg)};
  if (layout.tag) return &*layout.tag;
  return layout.is_row_major() && layout.rank() <= row_major_tags.size()
             ? &row_major_tags[layout.rank() - 1]
             : nullptr;
}

}  // namespace

Layout Layout::of(const shapefuzz::TensorView& tensor) {
  const Layout layout{tensor.dtype,
                      {tensor.shape.begin(), tensor.shape.end()},
                      {tensor.strides.begin(), tensor.strides.end()}};
  // The strides of an empty tensor mean nothing.
  return (tensor.elements == 0 ? row_major(layout.dtype, layout.dims) : layout).with_rank(1);
}

Layout Layout::row_major(DType dtype, DimList dims) {
  DimList strides(dims.size(), 1);
  for (int axis = static_cast<int>(dims.size()) - 1; axis > 0; --axis)
    strides[axis - 1] = strides[axis] * std::max<int64_t>(dims[axis], 1);
  return {dtype, std::move(dims), std::move(strides)};
}

bool Layout::is_row_major() const {
  return !tag && std::ranges::count(dims, DNNL_RUNTIME_DIM_VAL) == 0 &&
         strides == row_major(dtype, dims).strides;
}

bool Layout::interleaves() const {
  for (int inner = 0; inner < rank(); ++inner) {
    for (int outer = 0; outer < rank(); ++outer) {
      if (dims[outer] > 1 && strides[inner] < strides[outer] &&
          strides[outer] < strides[inner] * dims[inner])
        return true;
    }
  }
  return false;
}

Layout Layout::with_axis_at(int axis) const {
  // Give the new axis of length 1 a stride that spans all of the axes inside it.
  int64_t stride = 1;
  for (int inner = axis; inner < rank(); ++inner)
    stride = std::max(stride, strides[inner] * dims[inner]);
  Layout view = *this;
  view.dims.insert(view.dims.begin() + axis, 1);
  view.strides.insert(view.strides.begin() + axis, stride);
  return view;
}

Layout Layout::with_rank(int least) const {
  return rank() < least ? with_axis_at(0).with_rank(least) : *this;
}

Layout Layout::with_axes_swapped(int first, int second) const {
  Layout view = *this;
  std::swap(view.dims[first], view.dims[second]);
  std::swap(view.strides[first], view.strides[second]);
  return view;
}

Layout Layout::with_first_axis_split(int64_t parts) const {
  Layout view = *this;
  view.dims[0] /= parts;
  view.strides.insert(view.strides.begin(), std::max<int64_t>(view.dims[0], 1) * strides[0]);
  view.dims.insert(view.dims.begin(), parts);
  return view;
}

Layout Layout::in_format(std::string_view format) const {
  static const std::map<std::string_view, std::array<Spelled<format_tag>, 3>> tags = {
      {"channels_last",
       {SPELLED(format_tag::nwc), SPELLED(format_tag::nhwc), SPELLED(format_tag::ndhwc)}},
      {"blocked8",
       {SPELLED(format_tag::nCw8c), SPELLED(format_tag::nChw8c), SPELLED(format_tag::nCdhw8c)}},
      {"blocked16",
       {SPELLED(format_tag::nCw16c), SPELLED(format_tag::nChw16c), SPELLED(format_tag::nCdhw16c)}}};
  if (format == "any") return {dtype, dims, {}, SPELLED(format_tag::any)};
  if (rank() < 3 || rank() > 5) return row_major(dtype, dims);
  return {dtype, dims, {}, tags.at(format)[rank() - 3]};
}

dnnl::memory::desc Layout::descriptor() const {
  const data_type type = element_type(dtype).in_library.value;
  if (const Spelled<format_tag>* name = tag_of(*this)) return {dims, type, name->value};
  return {dims, type, strides};
}

std::string Layout::text() const {
  const Spelled<format_tag>* name = tag_of(*this);
  return fmt::format("memory::desc({}, {}, {})", text_of(dims), element_type(dtype).in_library.text,
                     name != nullptr ? name->text : "memory::dims" + text_of(strides));
}

const char* cpp_type_of(DType dtype) { return element_type(dtype).in_cpp; }

}  // namespace kernels::onednn
