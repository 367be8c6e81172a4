// Implements printf for device code, which packs its arguments in one buffer, each at its natural
// alignment.

#include <cstdint>
#include <cstdio>
#include <cstring>
#include <string>
#include <string_view>

#include "cudasim/abi.hpp"

namespace shapefuzz::cudasim {

extern "C" Tainted cudasim_read(std::uintptr_t address, std::size_t size, std::uint32_t flags);

namespace {

class PackedArguments {
 public:
  explicit PackedArguments(const std::byte* buffer) : buffer_(buffer) {}

  template <class T>
  T take() {
    offset_ = (offset_ + sizeof(T) - 1) / sizeof(T) * sizeof(T);
    T value;
    std::memcpy(&value, buffer_ + offset_, sizeof(T));
    offset_ += sizeof(T);
    ++taken_;
    return value;
  }
  int taken() const { return taken_; }

 private:
  const std::byte* buffer_;
  std::size_t offset_ = 0;
  int taken_ = 0;
};

std::string device_string(std::uintptr_t address) {
  if (address == 0) return "(null)";
  std::string text;
  while (const char next = *reinterpret_cast<const char*>(cudasim_read(address++, 1, 0).bits)) {
    text += next;
  }
  return text;
}

void print_conversion(std::string conversion, PackedArguments& arguments) {
  for (std::size_t star = 0; (star = conversion.find('*')) != std::string::npos;) {
    conversion.replace(star, 1, std::to_string(arguments.take<int>()));
  }
  const char* format = conversion.c_str();
  const char type = conversion.back();
  if (type == '%') {
    std::putchar('%');
  } else if (type == 's') {
    std::printf(format, device_string(arguments.take<std::uintptr_t>()).c_str());
  } else if (std::strchr("aAeEfFgG", type) != nullptr) {
    std::printf(format, arguments.take<double>());
  } else if (conversion.find_first_of("lzjtp") != std::string::npos) {
    std::printf(format, arguments.take<std::int64_t>());
  } else {
    std::printf(format, arguments.take<int>());
  }
}

}  // namespace

// Returns the number of arguments, as CUDA's printf does.
extern "C" int cudasim_printf(std::uintptr_t format, const std::byte* buffer) {
  if (format == 0) return -1;
  const std::string text = device_string(format);
  PackedArguments arguments(buffer);
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::size_t end =
        text[at] == '%' ? text.find_first_of("%cdiouxXpaAeEfFgGs", at + 1) : std::string::npos;
    if (end == std::string::npos) {
      std::putchar(text[at]);
    } else {
      print_conversion(text.substr(at, end + 1 - at), arguments);
      at = end;
    }
  }
  return arguments.taken();
}

}  // namespace shapefuzz::cudasim
