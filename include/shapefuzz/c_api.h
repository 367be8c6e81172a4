// Defines the boundary between shapefuzz and the code that it tests, in plain C.
//
// Every target is registered through this header. <shapefuzz/shapefuzz.hpp> wraps it for C++, and a
// kernel in C or another language can use it directly:
//
//   static void run(void* user, shapefuzz_call* call) {
//     negate(shapefuzz_in(call, "x", 4), shapefuzz_out(call, "y", 4), shapefuzz_symbol(call, "n"));
//   }
//   __attribute__((constructor)) static void declare(void) {
//     shapefuzz_register_target(&(shapefuzz_target){
//         .name = "negate", .signature = "Neg(x: f32[n]) -> y", .run = run});
//   }
//
// No function here unwinds the caller's stack to end a call: the kernel says how the call ends, and
// then returns. A name that the signature lacks ends the run with exit status 2.
#ifndef SHAPEFUZZ_C_API_H
#define SHAPEFUZZ_C_API_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// NOLINTBEGIN(modernize-use-using): this is C.

// One call of a kernel. It is valid until the kernel returns.
typedef struct shapefuzz_call shapefuzz_call;

typedef void (*shapefuzz_function)(void* user, shapefuzz_call* call);

// The struct is copied. Its strings, and what `user` points to, must last as long as the program.
typedef struct shapefuzz_target {
  const char* name;
  const char* signature;
  // Where it is declared, for messages. These and all later fields but `run` may be left zero.
  const char* file;
  int line;

  // Passed to each of the functions below.
  void* user;
  shapefuzz_function run;
  // Whether `run` only calls a function on host memory, so that a forked process can run it too.
  // Null means that it does.
  bool (*is_plain_function)(void* user);
  // Returns the shapefuzz::Device that holds the tensors, or null if they are in host memory.
  void* (*device)(void* user);

  // For a real library: its name and version, and two functions that describe the kernel's call and
  // its shape inference through shapefuzz_give_source.
  const char* (*version)(void* user);
  shapefuzz_function write_call;
  shapefuzz_function write_inference;

  // In place of `run`, for an operator in a shared library that a bundled backend loads and calls.
  const char* host;
  const char* hosted_library;
  const char* hosted_name;
} shapefuzz_target;

// NOLINTEND(modernize-use-using)

// Call these three while the module is being loaded, as from a constructor function.

void shapefuzz_register_target(const shapefuzz_target* target);

// Adds shape inference to the target of that name. `infer` sets the shape of every output, or
// rejects the case. A null `user` stands for the target's own. Partial inference may leave a shape
// unknown, and leave invalid shapes for the kernel to refuse.
void shapefuzz_register_inference(const char* target, shapefuzz_function infer, void* user,
                                  bool is_partial);

// Registers a backend that hosts operators from users' libraries. `open` fills in the functions of
// each hosted target of a module that is loaded after this one.
void shapefuzz_register_host(void (*open)(void* user, shapefuzz_target* target), void* user);

// These return a tensor's first element. `element_size` is checked against the tensor's type.
void* shapefuzz_in(shapefuzz_call* call, const char* name, int element_size);
void* shapefuzz_out(shapefuzz_call* call, const char* name, int element_size);

// Returns guarded, unset memory for `count` elements, which lasts until the kernel returns.
void* shapefuzz_scratch(shapefuzz_call* call, int64_t count, int element_size);

int64_t shapefuzz_symbol(shapefuzz_call* call, const char* symbol);
// Whether an optional input or output is present in this case.
bool shapefuzz_has(shapefuzz_call* call, const char* name);
// Returns a tensor's type as a signature writes it, such as "f32".
const char* shapefuzz_dtype(shapefuzz_call* call, const char* name);
int64_t shapefuzz_rank(shapefuzz_call* call, const char* name);
// A negative axis counts from the back. Strides are in elements.
int64_t shapefuzz_dim(shapefuzz_call* call, const char* name, int64_t axis);
int64_t shapefuzz_stride(shapefuzz_call* call, const char* name, int64_t axis);

// These read an attribute, a parameter such as `axes`, or a variant.
int64_t shapefuzz_attr(shapefuzz_call* call, const char* name);
double shapefuzz_attr_real(shapefuzz_call* call, const char* name);
const char* shapefuzz_attr_text(shapefuzz_call* call, const char* name);
int64_t shapefuzz_attr_length(shapefuzz_call* call, const char* name);
const int64_t* shapefuzz_attr_list(shapefuzz_call* call, const char* name);

// States an output's shape. If this returns false, the kernel must return at once.
bool shapefuzz_set_shape(shapefuzz_call* call, const char* name, const int64_t* dims, int64_t rank);

// These say that the case is invalid, or that the kernel does not support it. Return after either.
void shapefuzz_reject(shapefuzz_call* call, const char* why);
void shapefuzz_unsupported(shapefuzz_call* call, const char* why);

// Hands over the source code of a reproducer. <shapefuzz/native_call.hpp> explains the three parts.
void shapefuzz_give_source(shapefuzz_call* call, const char* heading, const char* body,
                           const char* refusal);

#ifdef __cplusplus
}
#endif

#endif
