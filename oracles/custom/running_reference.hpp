// Implements the `call` that one run of a user's reference or check is given. A tensor is converted
// to Reals or integers when the user's code first asks for it.
#pragma once

#include <deque>

#include <shapefuzz/reference.hpp>

#include "oracles/gradients/differentiation.hpp"

namespace shapefuzz {

// Thrown when a case turns out not to be defined, as by `call.reject` and `call.unspecified`.
struct LeavingReference {
  Validity validity;
};

// Thrown by `call.expect`.
struct BrokenProperty {
  std::string text;
};

class RunningReference final : public ReferenceCall {
 public:
  // One tensor as the reference sees it. For an output, it may use only one of the two.
  struct Numbers {
    Buffer<Real> reals;
    Buffer<int64_t> integers;
  };

  // Puts the reference's arithmetic in force until it is destroyed. If `differentiation` is given,
  // the inputs are traced. All arguments must outlive this object.
  RunningReference(const Signature& signature, const Case& c, OutputTypes types,
                   Differentiation* differentiation = nullptr);

  // Makes this the `call` of a check, whose outputs hold a kernel's results.
  void check(std::span<const Tensor> actual) { actual_ = actual; }
  const CheckedProperties& properties() const { return properties_; }

  const Signature& signature() const { return signature_; }
  const Case& current_case() const { return case_; }
  OutputTypes output_types() const { return types_; }
  DType working_type() const { return working_type_; }
  bool is_differentiating() const { return differentiation_ != nullptr; }

  // Returns an output once the reference has run.
  const Numbers& result(std::size_t output);

  Elements<const Real> in(const char* name) override;
  Elements<const int64_t> in_integers(const char* name) override;
  Elements<Real> out(const char* name) override { return output(name, &Numbers::reals); }
  Elements<int64_t> out_integers(const char* name) override {
    return output(name, &Numbers::integers);
  }
  Results apply(const char* op, std::initializer_list<Elements<const Real>> inputs,
                std::initializer_list<Setting> settings) override;
  void compute_in(DType dtype) override;
  void expect(bool holds, const char* property) override;
  int64_t operator[](const char* symbol) override;
  bool has(const char* name) override;

 private:
  // The outputs of one `apply`, which live as long as the reference runs.
  struct Applied {
    Outputs<Real> outputs;
    std::vector<Elements<const Real>> elements;
  };

  AttributeView attribute(const char* name, AttributeType type) override;
  void leave(bool is_invalid, const char* why) override;

  void use_arithmetic_of(DType dtype);
  std::size_t input_named(const char* name) const;
  const AliasSpec* initial_values_of(std::size_t output) const;
  template <class T>
  Elements<T> output(const char* name, Buffer<T> Numbers::* kind);

  const Signature& signature_;
  const Case& case_;
  OutputTypes types_;
  Differentiation* differentiation_;
  std::optional<std::span<const Tensor>> actual_;
  // The float type that the kernel computes in, or at least stores its steps in.
  DType working_type_;
  std::optional<ArithmeticScope> scope_;
  bool has_begun_ = false;
  std::vector<Numbers> inputs_;
  std::vector<Numbers> outputs_;
  std::deque<Applied> applied_;
  CheckedProperties properties_;
};

}  // namespace shapefuzz
