// Extracts the names from a signature. The engine has already checked its grammar, so a scan for
// words is enough.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace kernels::pytorch {

class SignatureWords {
 public:
  explicit SignatureWords(std::string_view signature);

  // The input tensors, in order. None for `Op(*)`.
  const std::vector<std::string>& inputs() const { return inputs_; }
  // Returns whether the signature has `name=`, as it does for an attribute, a parameter or a
  // variant.
  bool has_setting(std::string_view name) const;
  // Returns whether `name` occurs as any other word, as a symbol such as `rows` does.
  bool has_symbol(std::string_view name) const;

 private:
  std::vector<std::string> inputs_;
  std::vector<std::string> settings_;
  std::vector<std::string> others_;
};

}  // namespace kernels::pytorch
