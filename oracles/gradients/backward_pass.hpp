// Describes the backward pass of an operator as an operator of its own, so that it is drawn, shrunk
// and saved like any other. Its name is the forward operator's with "Backward" added.
//
// Its inputs are the forward inputs at their usual positions, and then the "derived" ones, whose
// types follow from those: the forward outputs, their gradients, and any accumulators.
#pragma once

#include "core/signature/signature.hpp"
#include "oracles/framework/operator.hpp"

namespace shapefuzz {

class BackwardPass {
 public:
  // `specs` has the signature's tensor for each input position, or null. The forward operator's
  // come first, and there are `forward_count` of them. All arguments must outlive this object.
  BackwardPass(const Signature& signature, const Operator& forward,
               std::vector<const TensorSpec*> specs, std::size_t forward_count);
  BackwardPass(const BackwardPass&) = delete;
  BackwardPass& operator=(const BackwardPass&) = delete;

  const Operator& op() const { return op_; }
  const Operator& forward() const { return forward_; }
  const Signature& signature() const { return signature_; }
  std::size_t forward_count() const { return forward_count_; }
  std::span<const TensorSpec* const> specs() const { return specs_; }

  // Returns the position of the input with this name.
  std::size_t position_of(Name name) const;
  // Returns the position of the input that a case must have for the kernel to write this output.
  // That is the input whose gradient it is. A forward output is in every case, as input 0 is.
  std::size_t input_behind(std::size_t output) const;
  // Returns the index of a forward output among the others.
  std::size_t output_index_of(Name name) const;
  // Returns the index of the first gradient among the kernel's outputs. Any before it are those of
  // the forward pass.
  std::size_t first_gradient() const {
    return signature_.declarations.autograd ? signature_.forward->outputs.size() : 0;
  }

  Case forward_case(const Case& c) const;
  Inferred infer_forward(const Case& c) const;

  // Returns the type of each derived input, in order. There are none if the forward case has no
  // such outputs.
  Buffer<TensorType> derived_types(const Case& c) const;

  // Returns all that is expected of the kernel. It either writes the forward outputs too, or may
  // read them.
  Expected join(Expected forward, Expected gradients) const;

  // Returns the case with the forward outputs that the oracle has computed.
  Case with_saved(Case c, std::span<const Tensor> saved) const;

 private:
  TensorType gradient_type(const Case& c, Name input) const;
  Inferred infer(const Case& c) const;
  Domain domain(const Case& c, int input) const;

  const Signature& signature_;
  const Operator& forward_;
  std::vector<const TensorSpec*> specs_;
  std::size_t forward_count_;
  Operator op_;
};

// A case of a backward pass has at most this many elements in all, so that its tape fits in memory.
inline constexpr int64_t max_backward_elements = 2'000'000;

}  // namespace shapefuzz
