// Defines what a worker and a guest share. A guest is a program for another CPU, which holds the
// kernels and runs under an emulator. Users need not include this.
//
// The two map one file, and take turns: each fills in the Mailbox, and then sends a byte. The file
// also has the guest's coverage counters, and a slot for each tensor.
#pragma once

#include <csignal>
#include <cstddef>
#include <cstdint>

#include <shapefuzz/call.hpp>

namespace shapefuzz::guest {

inline constexpr int socket_descriptor = 3;
inline constexpr int file_descriptor = 4;
// The worker sends this to have the guest report where it is stuck.
inline constexpr int hang_signal = SIGXCPU;

inline constexpr int max_tensors = 256;
inline constexpr int max_rank = 8;
inline constexpr int max_values = 256;

// Each tensor has a second slot, in which it ends exactly at the guard page.
inline constexpr int slot_count = 2 * max_tensors;
inline constexpr std::uint64_t counters_offset = 1 << 24;
constexpr std::uint64_t offset_of_slot(int slot) { return (slot + std::uint64_t{1}) << 31; }
// The guest has nothing else at these addresses, so the gaps between them are guards.
inline constexpr int slot_address_bits = 35;
constexpr std::uint64_t address_of_slot(int slot) {
  return 0x3000'0000'0000 + (static_cast<std::uint64_t>(slot) << slot_address_bits);
}

using Word = char[128];

enum class Message : std::uint8_t {
  // From the worker.
  run,
  answer,
  // From the guest, at its start and at the end of a call.
  listing,
  returned,
  // From the guest, during a call.
  question,
};

enum class Death : std::uint8_t {
  unexplained,
  bad_access,
  heap_misuse,
  illegal_instruction,
  failed_check,
  crash
};

// The members of Call that the guest cannot serve from the Mailbox.
enum class Question : std::uint8_t {
  symbol,
  has,
  tensor,
  input_data,
  output_data,
  dim,
  scratch,
  attribute,
  set_shape,
  set_output_shape,
  reject,
  unsupported,
};

struct Tensor {
  DType dtype;
  int rank;
  std::int64_t elements;
  std::int64_t shape[max_rank];
  std::int64_t strides[max_rank];
  // Where it is in each of its slots.
  std::uint64_t addresses[2];
};

// An input or an output. `tensor` is -1 for an input that is left out.
struct Operand {
  Word name;
  int tensor;
};

// A symbol or an attribute.
struct Value {
  Word name;
  AttributeView::Type type;
  std::int64_t integer;
  double real;
  Word text;
  int count;
  std::int64_t integers[max_values];
};

// One function that the guest has registered.
struct Function {
  enum class Role : std::uint8_t { kernel, inference, partial_inference, reference };

  Role role;
  int line;
  Word name;
  char signature[4096];
  char file[1024];
};

// The traced copy of a guest gives the first of these that each place in its code makes in a call.
struct Comparison {
  std::uint64_t site;
  // A switch has one for each label, numbered from 1.
  std::uint32_t label;
  bool is_left_constant;
  std::int64_t left, right;
};

// A guest's traced copy has its name and this, and is given this as an argument.
inline constexpr const char* traced_suffix = ".traced";

struct Mailbox {
  Message message;

  // The call. The guest first makes it with the tensors in their second slots, if that is asked.
  int function;
  bool has_tight_run;
  bool has_output_shapes;
  Word op;
  int tensor_count, input_count, output_count, symbol_count, attribute_count, variant_count;
  std::uint64_t slot_bytes[slot_count];
  Tensor tensors[max_tensors];
  Operand inputs[max_tensors];
  Operand outputs[max_tensors];
  Value symbols[max_values];
  // The attributes that the case states, and then its variants.
  Value attributes[max_values];

  // A question and its answer, or the cause of a death.
  Question question;
  Death death;
  char text[1024];
  std::int64_t numbers[max_rank + 2];
  Value answer;
  int frame_count;
  std::uint64_t frames[32];

  int comparison_count;
  Comparison comparisons[512];

  // The listing.
  std::uint64_t counter_count;
  int function_count;
  Function functions[2048];
};
static_assert(sizeof(Mailbox) <= counters_offset);

// Copies text, and cuts it short if there is no room.
template <std::size_t Size>
void set_text(char (&to)[Size], const char* text) {
  std::size_t length = 0;
  for (; length + 1 < Size && text != nullptr && text[length] != '\0'; ++length)
    to[length] = text[length];
  to[length] = '\0';
}

}  // namespace shapefuzz::guest
