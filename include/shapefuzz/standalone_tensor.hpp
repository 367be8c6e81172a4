// Holds a reproducer's tensors, which are written out as numbers, and places them between guard
// pages.
#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

#include <shapefuzz/call.hpp>
#include <shapefuzz/canaries.hpp>
#include <shapefuzz/device.hpp>
#include <shapefuzz/float_bits.hpp>
#include <shapefuzz/repeating_memory.hpp>

#ifdef __CUDACC__
#include <cuda_runtime.h>
#endif

// A user's -ffast-math must not reach the tests for NaN.
#if defined(__clang__) && !defined(__CUDA_ARCH__)
#pragma float_control(precise, on, push)
#endif

// Null without AddressSanitizer.
// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" [[gnu::weak]] void __asan_poison_memory_region(const volatile void*, std::size_t);
extern "C" [[gnu::weak]] void __asan_unpoison_memory_region(const volatile void*, std::size_t);
// NOLINTEND(bugprone-reserved-identifier)

namespace shapefuzz::standalone {

// This type holds every i64 and every f64 exactly.
using Number = long double;

// Exits with status 2, which means that nothing was learnt about the fault.
[[noreturn]] inline void give_up(const std::string& why) {
  std::fprintf(stderr, "The reproducer cannot run: %s\n", why.c_str());
  _exit(2);
}

// Reads the numbers in a file that is in the same folder as `source`.
inline std::vector<Number> numbers_in(const char* file, const std::string& source) {
  const std::string path = source.substr(0, source.rfind('/') + 1) + file;
  std::FILE* stream = std::fopen(path.c_str(), "r");
  if (stream == nullptr) give_up("cannot read " + path);
  std::vector<Number> numbers;
  for (char word[64]; std::fscanf(stream, "%63s", word) == 1;) {
    numbers.push_back(std::strpbrk(word, ".e") != nullptr ? std::strtod(word, nullptr)
                                                          : std::strtold(word, nullptr));
  }
  std::fclose(stream);
  return numbers;
}

struct Tensor {
  const char* name = "";
  DType dtype = DType::f32;
  std::vector<std::int64_t> shape;
  // The values are in row-major order. If they are too few, they repeat.
  std::vector<Number> values;
  // For an output: how far each value may be from the one above.
  std::vector<Number> tolerances = {0};
  // For an output that is too large to check whole: the first and the end of each span to check.
  std::vector<std::pair<std::int64_t, std::int64_t>> checked;
  std::vector<std::int64_t> strides;
  std::int64_t offset = 0;
  // The multiple of bytes that the signature promises its address to be.
  std::size_t alignment = 0;
  // Whether reading between its rows is a fault, as writing there always is.
  bool guards_padding = false;
  bool is_left_out = false;
};

struct Placement {
  // Whether each tensor starts at a guard page. Otherwise it ends at one.
  bool starts_at_guard_page = false;
  std::size_t readable_bytes_after = 0;
  // Aligned as malloc aligns, unless the tensor is to end exactly at its guard page.
  bool is_aligned = true;
  // The bytes to leave between each tensor and that page.
  std::size_t spare_bytes = 0;
};

inline std::string text_of(Ints values) {
  std::string text;
  for (const std::int64_t value : values)
    text += (text.empty() ? "" : ", ") + std::to_string(value);
  return "[" + text + "]";
}

#ifdef __CUDACC__
inline constexpr bool has_device = true;

inline std::string wait_for_device() {
  const cudaError_t launch = cudaGetLastError();
  const cudaError_t error = launch != cudaSuccess ? launch : cudaDeviceSynchronize();
  return error == cudaSuccess ? "" : cudaGetErrorString(error);
}
#else
inline constexpr bool has_device = false;

inline std::string wait_for_device() { return ""; }
#endif

// These two access the element that lies `index` elements after `first`.
inline void store(DType dtype, Number value, unsigned char* first, std::int64_t index) {
  with_stored_type(dtype, [&](auto stored) {
    stored = is_narrow_float(dtype)
                 ? static_cast<decltype(stored)>(float_bits(dtype, static_cast<double>(value)))
                 : static_cast<decltype(stored)>(value);
    if (!is_packed(dtype))
      return void(std::memcpy(first + index * sizeof stored, &stored, sizeof stored));
    const int shift = static_cast<int>(index % 2 * 4);
    first[index / 2] = (first[index / 2] & (0xf0 >> shift)) | (static_cast<int>(stored) & 0xf)
                                                                  << shift;
  });
}

inline Number load(DType dtype, const unsigned char* first, std::int64_t index) {
  Number value = 0;
  if (is_packed(dtype)) {
    const int nibble = first[index / 2] >> index % 2 * 4 & 0xf;
    value = dtype == DType::i4 && nibble > 7 ? nibble - 16 : nibble;
  } else {
    with_stored_type(dtype, [&](auto stored) {
      std::memcpy(&stored, first + index * sizeof stored, sizeof stored);
      value = stored;
    });
  }
  return is_narrow_float(dtype) ? float_value(dtype, static_cast<unsigned>(value)) : value;
}

class PlacedTensor {
 public:
  // Copies a tensor into memory between guard pages. `number` must differ among the tensors of a
  // call. An output is filled with the byte `poison` in place of its values.
  PlacedTensor(const Tensor& tensor, Placement placement, std::size_t number, bool is_in_place,
               bool is_on_device, int poison = -1)
      : tensor_(tensor), strides_(tensor.strides) {
    view_ = {tensor.dtype, tensor.shape, {}, 1};
    strides_.resize(tensor.shape.size());
    std::int64_t extent = 1;
    std::int64_t dense_stride = 1;
    for (std::size_t axis = tensor.shape.size(); axis-- > 0;) {
      if (tensor.strides.empty()) strides_[axis] = dense_stride;
      dense_stride *= tensor.shape[axis] > 0 ? tensor.shape[axis] : 1;
      view_.elements *= tensor.shape[axis];
      extent += (tensor.shape[axis] - 1) * strides_[axis];
    }
    view_.strides = strides_;
    bytes_ = view_.elements == 0 ? 0 : bytes_for(tensor.dtype, extent);
    readable_ = bytes_ + (poison < 0 ? placement.readable_bytes_after : 0) + placement.spare_bytes;
    if (is_large()) {
      map_large(poison);
      view_.data = is_on_device ? upload(poison < 0) : first_;
      return;
    }
    map(placement, poison >= 0   ? output_canary(number)
                   : is_in_place ? shared_canary(number, bytes_, placement.starts_at_guard_page)
                                 : canary_pattern);

    if (is_packed(tensor.dtype)) std::memset(first_, 0, bytes_);
    fill(poison);
    before_.assign(pages_, pages_ + page_bytes_);
    view_.data = is_on_device ? upload(poison < 0) : first_;
    if (__asan_poison_memory_region == nullptr) return;
    __asan_poison_memory_region(pages_, first_ - pages_);
    __asan_poison_memory_region(first_ + readable_, pages_ + page_bytes_ - first_ - readable_);
    if (!tensor.guards_padding) return;
    __asan_poison_memory_region(first_, bytes_);
    for (std::int64_t position = 0; position < view_.elements; ++position)
      __asan_unpoison_memory_region(element(position), size_of(tensor.dtype) + readable_ - bytes_);
  }
  PlacedTensor(const PlacedTensor&) = delete;
  PlacedTensor& operator=(const PlacedTensor&) = delete;
  ~PlacedTensor() {
    unpoison();
    munmap(pages_ - guard_bytes(), page_bytes_ + 2 * guard_bytes());
#ifdef __CUDACC__
    cudaFree(device_);
#endif
  }

  const TensorView& view() const { return view_; }

  // Returns a message if the kernel wrote outside the tensor or changed an input, or "". Call it
  // before `compare_with`, since it also copies the tensor back from the device.
  std::string find_damage(bool is_input) {
    if (is_large()) return "";
    unpoison();
    download(first_, bytes_);
    // The gaps between strided elements are outside the tensor too.
    std::vector<bool> is_element(page_bytes_);
    for (std::int64_t position = 0; position < view_.elements; ++position)
      std::fill_n(is_element.begin() + (element(position) - pages_), size_of(tensor_.dtype), true);
    for (std::size_t at = 0; at < page_bytes_; ++at) {
      if (pages_[at] == before_[at] || (is_element[at] && !is_input)) continue;
      return std::string(is_element[at] ? "the kernel changed its input "
                                        : "the kernel wrote outside ") +
             tensor_.name;
    }
    return "";
  }

  std::string compare_with(const Tensor& expected) const {
    if (expected.checked.empty()) return compare_with(expected, 0, view_.elements);
    for (const auto& [first, end] : expected.checked) {
      if (std::string wrong = compare_with(expected, first, end); !wrong.empty()) return wrong;
    }
    return "";
  }

 private:
  // An emulator is slow to reserve gigabytes, so only a large tensor's guards cover any int index.
  std::size_t guard_bytes() const { return std::size_t{1} << (is_large() ? 35 : 32); }

  bool is_large() const { return bytes_ > max_dense_bytes; }

  std::string compare_with(const Tensor& expected, std::int64_t first, std::int64_t end) const {
    for (std::int64_t position = first; position < end; ++position) {
      if (is_large()) download(element(position), size_of(expected.dtype));
      unsigned char rounded[8] = {};
      store(expected.dtype, expected.values[position % expected.values.size()], rounded, 0);
      const Number right = load(expected.dtype, rounded, 0);
      const Number actual = load(expected.dtype, first_, index_of(position));
      const Number tolerance = expected.tolerances[position % expected.tolerances.size()];
      if (std::isinf(tolerance) || actual == right || std::fabs(actual - right) <= tolerance ||
          (std::isnan(actual) && std::isnan(right)))
        continue;
      char text[256];
      std::snprintf(text, sizeof text, "element %lld of %s is %.9Lg, expected %.9Lg within %.2Lg",
                    static_cast<long long>(position), expected.name, actual, right, tolerance);
      return text;
    }
    return "";
  }

  void fill(int poison) {
    for (std::int64_t position = 0; position < view_.elements; ++position) {
      if (poison >= 0) {
        std::memset(element(position), poison, size_of(tensor_.dtype));
      } else {
        store(tensor_.dtype, tensor_.values[position % tensor_.values.size()], first_,
              index_of(position));
      }
    }
  }

  void reserve(std::size_t bytes) {
    const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
    page_bytes_ = (bytes + page - 1) / page * page;
    void* whole = mmap(nullptr, page_bytes_ + 2 * guard_bytes(), PROT_NONE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (whole == MAP_FAILED) give_up("cannot map memory");
    first_ = pages_ = static_cast<unsigned char*>(whole) + guard_bytes();
    mprotect(pages_, page_bytes_, PROT_READ | PROT_WRITE);
  }

  // Maps gigabytes in a few megabytes. The rows of an output share memory, except at its ends.
  void map_large(int poison) {
    reserve(readable_);
    if (!tensor_.strides.empty()) return fill(poison);
    const std::size_t count = poison >= 0 ? 1 : tensor_.values.size();
    std::vector<unsigned char> pattern(count * size_of(tensor_.dtype), poison);
    for (std::size_t at = 0; poison < 0 && at < count; ++at)
      store(tensor_.dtype, tensor_.values[at], pattern.data(), static_cast<std::int64_t>(at));
    constexpr std::size_t kept = max_dense_bytes / 2;
    if (!map_repeating(first_, bytes_, pattern.data(), pattern.size(), Writes::kept) ||
        (poison >= 0 && !map_repeating(first_ + kept, bytes_ - 2 * kept, pattern.data(),
                                       pattern.size(), Writes::shared)))
      give_up("cannot map memory");
  }

  void map(Placement placement, std::uint16_t canary) {
    const std::size_t offset = tensor_.offset * size_of(tensor_.dtype) % 256;
    reserve(offset + readable_ + 1);
    for (std::size_t at = 0; at < page_bytes_; at += sizeof canary)
      std::memcpy(pages_ + at, &canary, sizeof canary);
    const std::size_t promised = tensor_.alignment * (offset == 0 ? 1 : 2);
    const std::size_t alignment =
        placement.is_aligned ? std::max<std::size_t>(promised, 16) : size_of(tensor_.dtype);
    const std::size_t room = placement.starts_at_guard_page ? 0 : page_bytes_ - readable_ - offset;
    first_ = pages_ + offset + room / alignment * alignment;
  }

  void* upload([[maybe_unused]] bool is_input) {
#ifdef __CUDACC__
    const std::size_t offset = tensor_.offset * size_of(tensor_.dtype) % 256;
    const cudaError_t error = cudaMalloc(&device_, offset + (readable_ > 0 ? readable_ : 1));
    if (error != cudaSuccess) give_up(cudaGetErrorString(error));
    cudaMemcpy(device_ + offset, first_, is_input ? readable_ : bytes_, cudaMemcpyHostToDevice);
    return device_ + offset;
#else
    return first_;
#endif
  }

  void download([[maybe_unused]] unsigned char* bytes, [[maybe_unused]] std::size_t count) const {
#ifdef __CUDACC__
    if (device_ != nullptr)
      cudaMemcpy(bytes, static_cast<unsigned char*>(view_.data) + (bytes - first_), count,
                 cudaMemcpyDeviceToHost);
#endif
  }

  void unpoison() const {
    if (__asan_unpoison_memory_region != nullptr && !is_large())
      __asan_unpoison_memory_region(pages_, page_bytes_);
  }

  // Returns how many elements after the first the one at a row-major position lies.
  std::int64_t index_of(std::int64_t position) const {
    std::int64_t index = 0;
    for (std::size_t axis = strides_.size(); axis-- > 0; position /= tensor_.shape[axis])
      index += position % tensor_.shape[axis] * strides_[axis];
    return index;
  }

  unsigned char* element(std::int64_t position) const {
    return first_ + index_of(position) * info_of(tensor_.dtype).bits / 8;
  }

  const Tensor& tensor_;
  std::vector<std::int64_t> strides_;
  TensorView view_;
  unsigned char* pages_ = nullptr;
  std::size_t page_bytes_ = 0;
  unsigned char* first_ = nullptr;
  std::size_t bytes_ = 0;
  std::size_t readable_ = 0;
  std::vector<unsigned char> before_;
  [[maybe_unused]] unsigned char* device_ = nullptr;
};

}  // namespace shapefuzz::standalone

#if defined(__clang__) && !defined(__CUDA_ARCH__)
#pragma float_control(pop)
#endif
