// Defines the type that `call.attr_text` returns, for an attribute whose value is a word.
#pragma once

#include <type_traits>
#include <utility>

namespace shapefuzz {

// A borrowed C string that compares by its letters, so `call.attr_text("isa") == "avx2"` works.
// It converts to const char*, and to whatever that converts to, such as std::string. It holds
// nothing but the pointer, so printf's %s takes it too.
class AttributeText {
  // This matches std::string and std::string_view without including their headers, which are slow
  // to compile.
  template <class String>
  using IfString = decltype(std::declval<const String&>().compare(""));

 public:
  constexpr explicit AttributeText(const char* letters) : letters_(letters) {}

  constexpr const char* c_str() const { return letters_; }
  constexpr operator const char*() const { return letters_; }
  template <class T, class = std::enable_if_t<
                         std::conjunction_v<std::is_class<T>, std::is_convertible<const char*, T>>>>
  constexpr operator T() const {
    return letters_;
  }

  // Each order and each negation is spelled out, since many CUDA projects are C++17.
  friend constexpr bool operator==(AttributeText a, const char* b) {
    return b != nullptr && __builtin_strcmp(a.letters_, b) == 0;
  }
  friend constexpr bool operator==(const char* a, AttributeText b) { return b == a; }
  friend constexpr bool operator==(AttributeText a, AttributeText b) { return a == b.letters_; }
  friend constexpr bool operator!=(AttributeText a, const char* b) { return !(a == b); }
  friend constexpr bool operator!=(const char* a, AttributeText b) { return !(b == a); }
  friend constexpr bool operator!=(AttributeText a, AttributeText b) { return !(a == b); }

  template <class String, class = IfString<String>>
  friend bool operator==(AttributeText a, const String& b) {
    return b.compare(a.letters_) == 0;
  }
  template <class String, class = IfString<String>>
  friend bool operator==(const String& a, AttributeText b) {
    return b == a;
  }
  template <class String, class = IfString<String>>
  friend bool operator!=(AttributeText a, const String& b) {
    return !(a == b);
  }
  template <class String, class = IfString<String>>
  friend bool operator!=(const String& a, AttributeText b) {
    return !(b == a);
  }

  template <class String, class = IfString<String>>
  friend String operator+(const String& a, AttributeText b) {
    return a + b.letters_;
  }
  template <class String, class = IfString<String>>
  friend String operator+(AttributeText a, const String& b) {
    return a.letters_ + b;
  }
  template <class String, class = IfString<String>>
  friend String& operator+=(String& a, AttributeText b) {
    return a += b.letters_;
  }

 private:
  const char* letters_;
};

}  // namespace shapefuzz
