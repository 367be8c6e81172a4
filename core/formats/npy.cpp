#include "core/formats/npy.hpp"

#include <charconv>

#include "support/base/error.hpp"
#include "support/text/words.hpp"

namespace shapefuzz {
namespace {

constexpr std::string_view magic = "\x93NUMPY";

constexpr std::size_t max_header_bytes = 1 << 16;

// NumPy saves ml_dtypes' types of 8 bits and fewer under codes that do not tell them apart.
// So those are written as f32 or i8, and are not read.
constexpr DTypeSet npy_types = number_types | DTypeSet{DType::boolean};

// Returns the type as a header's `descr` gives it after the byte order, such as "f4".
std::string type_code(const DTypeInfo& info) {
  const char kind = info.dtype == DType::bf16 ? 'V' : info.numpy_name[0];
  return fmt::format("{}{}", kind, size_of(info.dtype));
}

// Parses a .npy header, which is a Python dict such as {'descr': '<f4', 'fortran_order': False,
// 'shape': (2, 3)}.
class Header {
 public:
  Header(std::string_view text, const std::string& origin) : text_(text), origin_(origin) {
    std::erase_if(text_, [](unsigned char letter) { return std::isspace(letter) != 0; });
    std::ranges::replace(text_, '"', '\'');
    for (const char* key : {"'descr'", "'fortran_order'", "'shape'"}) {
      if (text_.find(key) != text_.rfind(key)) fail("{}: its header gives {} twice", origin, key);
    }
  }

  // Returns the text of a key's value, between its opening and closing delimiters.
  std::string_view between(std::string_view key, std::string_view opening, char closing) const {
    const std::string start = fmt::format("'{}':{}", key, opening);
    const std::size_t first = text_.find(start);
    const std::size_t last =
        first == std::string::npos ? first : text_.find(closing, first + start.size());
    if (last == std::string::npos) fail("{}: its header has no plain '{}'", origin_, key);
    return std::string_view(text_).substr(first + start.size(), last - first - start.size());
  }

  bool is_column_major() const {
    if (text_.find("'fortran_order':True") != std::string::npos) return true;
    if (text_.find("'fortran_order':False") != std::string::npos) return false;
    fail("{}: its header has no plain 'fortran_order'", origin_);
  }

  Shape shape() const {
    Shape dims;
    for (std::string_view rest = between("shape", "(", ')'); !rest.empty();) {
      int64_t dim = 0;
      const auto [end, error] = std::from_chars(rest.begin(), rest.end(), dim);
      if (error != std::errc() || dim < 0 || (end != rest.end() && *end != ','))
        fail("{}: its header has a malformed shape", origin_);
      if (dims.rank() == max_rank) fail("{}: the rank is above the limit of {}", origin_, max_rank);
      dims.push_back(dim);
      rest.remove_prefix(std::min<std::size_t>(end - rest.begin() + 1, rest.size()));
    }
    if (!is_within_limits(dims))
      fail("{}: {} is above the limit of {} elements", origin_, to_text(dims), max_elements);
    return dims;
  }

 private:
  std::string text_;
  const std::string& origin_;
};

Tensor from_column_major(const Tensor& stored) {
  Tensor tensor = stored;
  Strides strides;
  for (int axis = 0; axis < stored.rank(); ++axis)
    strides.push_back(stored.shape.slice(0, axis).elements());
  int64_t position = 0;
  for_each_index(stored.shape, [&](const Index& at) {
    tensor.copy_element(position++, stored, offset_of(at, strides));
  });
  return tensor;
}

}  // namespace

std::string npy_bytes(const Tensor& tensor) {
  if (!npy_types.contains(tensor.dtype)) {
    Tensor wider = Tensor::unset(is_float(tensor.dtype) ? DType::f32 : DType::i8, tensor.shape);
    for (int64_t at = 0; at < tensor.size(); ++at) wider.set_real(at, tensor.real(at));
    return npy_bytes(wider);
  }
  std::string dims;
  for (const int64_t dim : tensor.shape) dims += fmt::format("{}, ", dim);
  std::string header =
      fmt::format("{{'descr': '{}{}', 'fortran_order': False, 'shape': ({}), }}",
                  size_of(tensor.dtype) == 1 ? '|' : '<', type_code(info_of(tensor.dtype)), dims);
  // The format pads the header so that the data begins at a multiple of 64 bytes.
  const std::size_t preamble = magic.size() + 4;
  header.resize((preamble + header.size() + 64) / 64 * 64 - preamble, ' ');
  header.back() = '\n';
  const std::span<const char> data = tensor.as<char>();
  return std::string(magic) +
         std::string{1, 0, static_cast<char>(header.size() & 0xff),
                     static_cast<char>(header.size() >> 8)} +
         header + std::string(data.begin(), data.end());
}

Tensor read_npy_file(const Path& path) {
  return parse_npy(read_at_most(path, max_tensor_file_bytes), path);
}

Tensor parse_npy(std::string_view bytes, const std::string& origin) {
  if (!bytes.starts_with(magic) || bytes.size() < magic.size() + 6)
    fail("{} is not a .npy file; write it with numpy.save", origin);
  const int version = static_cast<unsigned char>(bytes[magic.size()]);
  if (version < 1 || version > 3)
    fail("{}: this shapefuzz reads versions 1 to 3 of the .npy format, not {}", origin, version);
  const std::size_t length_bytes = version == 1 ? 2 : 4;
  bytes.remove_prefix(magic.size() + 2);
  std::uint32_t header_size = 0;
  std::memcpy(&header_size, bytes.data(), length_bytes);
  bytes.remove_prefix(length_bytes);
  if (header_size > max_header_bytes)
    fail("{}: its header is above the limit of {} bytes", origin, max_header_bytes);
  if (header_size > bytes.size()) fail("{}: the file ends inside its header", origin);
  const Header header(bytes.substr(0, header_size), origin);
  bytes.remove_prefix(header_size);

  const std::string_view code = header.between("descr", "'", '\'');
  const auto* type = std::ranges::find_if(dtype_table, [&](const DTypeInfo& info) {
    return npy_types.contains(info.dtype) && code.size() == 3 &&
           std::string_view("<>|=").find(code[0]) != std::string_view::npos &&
           code.ends_with(type_code(info));
  });
  if (type == std::end(dtype_table))
    fail("{}: NumPy's type '{}' is none of {}", origin, code, join(npy_types.names()));
  Tensor tensor = Tensor::declared(type->dtype, header.shape());
  const int element_size = size_of(tensor.dtype);
  if (bytes.size() != tensor.size() * element_size)
    fail("{}: {} needs {} bytes of data, and the file has {}", origin, to_text(tensor),
         tensor.size() * element_size, bytes.size());
  std::string ordered(bytes);
  for (auto at = ordered.begin(); code[0] == '>' && at != ordered.end(); at += element_size)
    std::reverse(at, at + element_size);
  fill_from_bytes(tensor, ordered);
  return header.is_column_major() ? from_column_major(tensor) : tensor;
}

}  // namespace shapefuzz
