// This is the one header that a kernel's test includes. It defines the macros that declare kernels
// and references.
//
//   SHAPEFUZZ_KERNEL(my_softmax, "Softmax(x: f32[rows, cols], axis=-1) -> y") {
//     softmax_rows(call.in<float>("x"), call.out<float>("y"), call["rows"], call["cols"]);
//   }
#pragma once

#include <shapefuzz/backend.hpp>
#include <shapefuzz/call.hpp>
#include <shapefuzz/float_bits.hpp>
#include <shapefuzz/reference.hpp>

namespace shapefuzz {

// Wraps the function that SHAPEFUZZ_KERNEL defines as a Backend.
class FunctionBackend : public Backend {
 public:
  using DeviceFunction = Device& (*)();

  constexpr FunctionBackend(CallFunction kernel, DeviceFunction device)
      : kernel_(kernel), device_(device) {}

  void run(Call& call) override { kernel_(call); }
  Device* device() override { return device_ == nullptr ? nullptr : &device_(); }
  bool is_plain_function() override { return device_ == nullptr; }
  // Returns the signature to register, given the one that was written.
  virtual const char* signature_from(const char* written) { return written; }

 protected:
  CallFunction kernel_;
  DeviceFunction device_;
};

}  // namespace shapefuzz

// A reproducer carries the right answer with it, and has no oracle or Device to link with.
#ifdef SHAPEFUZZ_STANDALONE
#define SHAPEFUZZ_REGISTER_REFERENCE(...) true
#else
#define SHAPEFUZZ_REGISTER_REFERENCE(...) ::shapefuzz::register_reference({__VA_ARGS__})
#endif

#if (defined(__CUDACC__) || defined(__CUDA__)) && !defined(SHAPEFUZZ_STANDALONE)
#define SHAPEFUZZ_DEVICE_OF_THIS_FILE (&::shapefuzz::cuda_device)
#else
#define SHAPEFUZZ_DEVICE_OF_THIS_FILE nullptr
#endif

// <shapefuzz/tensor_objects.hpp> changes this.
#define SHAPEFUZZ_BACKEND_OF_THIS_FILE ::shapefuzz::FunctionBackend

// Each macro takes two steps, so that a name that is itself a macro is expanded first.

// Declares a target. The body that follows sees `call`, a shapefuzz::Call.
#define SHAPEFUZZ_KERNEL(name, signature) SHAPEFUZZ_KERNEL_EXPANDED(name, signature)
#define SHAPEFUZZ_KERNEL_EXPANDED(name, signature)                                               \
  static void shapefuzz_kernel_##name(::shapefuzz::Call& call);                                  \
  static SHAPEFUZZ_BACKEND_OF_THIS_FILE shapefuzz_backend_##name(&shapefuzz_kernel_##name,       \
                                                                 SHAPEFUZZ_DEVICE_OF_THIS_FILE); \
  [[maybe_unused]] static const bool shapefuzz_target_##name =                                   \
      ::shapefuzz::register_target({#name, shapefuzz_backend_##name.signature_from(signature),   \
                                    __FILE__, __LINE__, &shapefuzz_backend_##name});             \
  static void shapefuzz_kernel_##name([[maybe_unused]] ::shapefuzz::Call& call)

// Adds shape inference to the target of that name. The body calls `call.set_shape` for every
// output, or `call.reject` if the shapes and attributes are invalid.
#define SHAPEFUZZ_SHAPE_INFERENCE(name) SHAPEFUZZ_SHAPE_INFERENCE_EXPANDED(name)
#define SHAPEFUZZ_SHAPE_INFERENCE_EXPANDED(name)                             \
  static void shapefuzz_infer_##name(::shapefuzz::Call& call);               \
  [[maybe_unused]] static const bool shapefuzz_inference_##name =            \
      ::shapefuzz::register_shape_inference(#name, &shapefuzz_infer_##name); \
  static void shapefuzz_infer_##name([[maybe_unused]] ::shapefuzz::Call& call)

// Defines an operator of the user's own, for every kernel whose signature names it. The body that
// follows sees `call`, a shapefuzz::ReferenceCall, and `Real`.
#define SHAPEFUZZ_REFERENCE(op) SHAPEFUZZ_ON_REALS(op, &SHAPEFUZZ_BODY_OF(op), nullptr, nullptr)

// Defines an operator of the user's own by properties of its outputs, in place of one right answer.
// The body sees `call` and `Real` as a reference does, and calls `call.expect`.
#define SHAPEFUZZ_CHECK(op) SHAPEFUZZ_ON_REALS(op, nullptr, nullptr, &SHAPEFUZZ_BODY_OF(op))

// Bounded arithmetic is the engine's, and so runs on the engine's CPU.
#ifdef SHAPEFUZZ_GUEST
#define SHAPEFUZZ_IS_WITH_THE_ENGINE false
#else
#define SHAPEFUZZ_IS_WITH_THE_ENGINE true
#endif

#define SHAPEFUZZ_BODY_OF(op) ShapefuzzReference##op::run
#define SHAPEFUZZ_ON_REALS(op, ...)                                       \
  static_assert(SHAPEFUZZ_IS_WITH_THE_ENGINE,                             \
                "with --target, this needs a file that has no kernel");   \
  namespace {                                                             \
  struct ShapefuzzReference##op {                                         \
    using Real = ::shapefuzz::Real;                                       \
    [[maybe_unused]] static void run(::shapefuzz::ReferenceCall& call);   \
  };                                                                      \
  }                                                                       \
  [[maybe_unused]] static const bool shapefuzz_reference_##op =           \
      SHAPEFUZZ_REGISTER_REFERENCE(#op, __FILE__, __LINE__, __VA_ARGS__); \
  void ShapefuzzReference##op::run([[maybe_unused]] ::shapefuzz::ReferenceCall& call)

// Defines an operator of the user's own by a second kernel, which serves as its reference. Its
// `call` is a shapefuzz::Call, with host pointers even in a .cu file.
#define SHAPEFUZZ_REFERENCE_KERNEL(op) SHAPEFUZZ_REFERENCE_KERNEL_EXPANDED(op)
#define SHAPEFUZZ_REFERENCE_KERNEL_EXPANDED(op)                                               \
  [[maybe_unused]] static void shapefuzz_reference_kernel_##op(::shapefuzz::Call& call);      \
  [[maybe_unused]] static const bool shapefuzz_reference_##op = SHAPEFUZZ_REGISTER_REFERENCE( \
      #op, __FILE__, __LINE__, nullptr, &shapefuzz_reference_kernel_##op, nullptr);           \
  static void shapefuzz_reference_kernel_##op([[maybe_unused]] ::shapefuzz::Call& call)
