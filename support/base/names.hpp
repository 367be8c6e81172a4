// Provides interned strings for the names of operators, attributes and symbols, and a small map
// keyed by them.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>

#include "support/base/buffer.hpp"

namespace shapefuzz {

// An interned string. Its text is NUL-terminated and lives as long as the program, so a Name is
// cheap to copy.
class Name {
 public:
  constexpr Name() = default;
  consteval Name(const char* literal) : text_(literal) {}
  // Interns text that is not a literal. This takes a lock.
  static Name of(std::string_view text);

  const char* c_str() const { return text_.data(); }
  std::string_view view() const { return text_; }
  std::string str() const { return std::string(text_); }
  bool empty() const { return text_.empty(); }
  operator std::string_view() const { return text_; }

  bool operator==(const Name& other) const { return is(other.text_); }
  // Compares inline: names are short and usually differ in their first letter, so calling memcmp
  // would cost more.
  bool is(std::string_view text) const {
    return std::equal(text_.begin(), text_.end(), text.begin(), text.end(), std::equal_to());
  }
  bool operator==(const char* text) const { return text_ == text; }

 private:
  std::string_view text_ = "";
};

// A map for a handful of named values. It searches linearly, and keeps the order in which names
// were first set.
template <class Value>
class NameMap {
 public:
  using Entry = std::pair<Name, Value>;

  NameMap() = default;
  NameMap(std::initializer_list<Entry> entries) : entries_(entries) {}

  const Value* find(std::string_view name) const {
    for (const Entry& entry : entries_) {
      if (entry.first.is(name)) return &entry.second;
    }
    return nullptr;
  }
  void set(Name name, Value value) {
    for (Entry& entry : entries_) {
      if (entry.first == name) {
        entry.second = std::move(value);
        return;
      }
    }
    // Most maps have a few entries, and growing one at a time would add allocations to every case.
    entries_.reserve(4);
    entries_.emplace_back(name, std::move(value));
  }
  void erase(std::string_view name) {
    std::erase_if(entries_, [&](const Entry& entry) { return entry.first.view() == name; });
  }

  bool empty() const { return entries_.empty(); }
  std::size_t size() const { return entries_.size(); }
  const Entry& operator[](std::size_t index) const { return entries_[index]; }
  auto begin() const { return entries_.begin(); }
  auto end() const { return entries_.end(); }
  bool operator==(const NameMap&) const = default;

 private:
  Buffer<Entry> entries_;
};

}  // namespace shapefuzz
