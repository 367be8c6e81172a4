// Implements the Call that a kernel gets in a guest: see guest_protocol.hpp. It serves what it can
// from the Mailbox, and asks the worker the rest, mistakes included.
#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include <shapefuzz/c_api.h>

#include <shapefuzz/guest_protocol.hpp>

namespace shapefuzz::guest {

inline Mailbox* mailbox = nullptr;

inline void send(Message message) {
  mailbox->message = message;
  if (write(socket_descriptor, "", 1) != 1) _exit(0);
}

// Waits for the worker, and maps the slots that have grown.
inline void receive() {
  static std::uint64_t mapped[slot_count];
  if (char byte = 0; TEMP_FAILURE_RETRY(read(socket_descriptor, &byte, 1)) != 1) _exit(0);
  for (int slot = 0; slot < 2 * mailbox->tensor_count; ++slot) {
    if (mapped[slot] == mailbox->slot_bytes[slot]) continue;
    mapped[slot] = mailbox->slot_bytes[slot];
    if (mmap(reinterpret_cast<void*>(address_of_slot(slot)), mapped[slot], PROT_READ | PROT_WRITE,
             MAP_SHARED | MAP_FIXED, file_descriptor,
             static_cast<off_t>(offset_of_slot(slot))) == MAP_FAILED)
      _exit(2);
  }
}

class GuestCall final : public Call {
 public:
  explicit GuestCall(bool is_tight) : is_tight_(is_tight) {}

  void run(shapefuzz_function function, void* user) {
    try {
      function(user, handle());
    } catch (const Leaving&) {  // NOLINT(bugprone-empty-catch): the worker knows why.
    }
  }

  std::int64_t operator[](const char* symbol) override {
    const Value* value = find(mailbox->symbols, mailbox->symbol_count, symbol);
    return (value != nullptr ? *value : ask(Question::symbol, symbol)).integer;
  }
  bool has(const char* name) override { return ask(Question::has, name).integer != 0; }
  const TensorView& tensor(const char* name) override {
    const Operand* operand = find(mailbox->inputs, mailbox->input_count, name);
    if (operand == nullptr || operand->tensor < 0)
      operand = find(mailbox->outputs, mailbox->output_count, name);
    return view_of(operand != nullptr ? operand->tensor : ask(Question::tensor, name).integer);
  }
  std::int64_t dim(const char* name, std::int64_t axis) override {
    return tensor(name).shape[axis_of(name, axis)];
  }
  std::int64_t stride(const char* name, std::int64_t axis) override {
    return tensor(name).strides[axis_of(name, axis)];
  }

  const char* op() override { return mailbox->op; }
  int input_count() override { return mailbox->input_count; }
  const TensorView* input(int index) override {
    return index < input_count() && mailbox->inputs[index].tensor >= 0
               ? &view_of(mailbox->inputs[index].tensor)
               : nullptr;
  }
  int output_count() override { return mailbox->output_count; }
  const TensorView& output(int index) override { return view_of(mailbox->outputs[index].tensor); }
  bool has_output_shapes() override { return mailbox->has_output_shapes; }
  int attribute_count() override { return mailbox->attribute_count; }
  AttributeView attribute_at(int index) override { return view_of(mailbox->attributes[index]); }

 private:
  struct Leaving {};

  void* data(const char* name, Direction direction, int element_size) override {
    const bool is_in = direction == Direction::in;
    const Operand* operand = is_in ? find(mailbox->inputs, mailbox->input_count, name)
                                   : find(mailbox->outputs, mailbox->output_count, name);
    const bool is_plain = operand != nullptr && operand->tensor >= 0 &&
                          size_of(mailbox->tensors[operand->tensor].dtype) == element_size;
    return view_of(is_plain ? operand->tensor
                            : ask(is_in ? Question::input_data : Question::output_data, name,
                                  element_size)
                                  .integer)
        .data;
  }
  void* scratch_memory(std::int64_t count, int element_size, int alignment) override {
    mailbox->numbers[1] = element_size;
    mailbox->numbers[2] = alignment;
    return view_of(ask(Question::scratch, "", count).integer).data;
  }
  AttributeView attribute(const char* name, AttributeView::Type type) override {
    const Value* value =
        find(mailbox->attributes, mailbox->attribute_count + mailbox->variant_count, name);
    if (value != nullptr && value->type == type) return view_of(*value);
    // The next question would overwrite the answer.
    static Value answers[max_values];
    static unsigned count = 0;
    return view_of(answers[count++ % max_values] =
                       ask(Question::attribute, name, static_cast<std::int64_t>(type)));
  }
  bool try_set_shape(const char* name, Ints shape) override {
    return state_shape(Question::set_shape, name, 0, shape);
  }
  bool try_set_output_shape(int index, Ints shape) override {
    return state_shape(Question::set_output_shape, "", index, shape);
  }
  void end_with(Reason reason, const char* why) override {
    ask(reason == Reason::invalid ? Question::reject : Question::unsupported, why);
  }
  void unwind() override { throw Leaving(); }

  template <class Named>
  static const Named* find(const Named* all, int count, const char* name) {
    for (const Named* one = all; one != all + count; ++one) {
      // The library's function is slower to emulate, for such short words.
      int at = 0;
      while (name[at] != '\0' && name[at] == one->name[at]) ++at;
      if (name[at] == one->name[at]) return one;
    }
    return nullptr;
  }

  static const Value& ask(Question question, const char* text, std::int64_t number = 0) {
    set_text(mailbox->text, text);
    mailbox->numbers[0] = number;
    mailbox->question = question;
    send(Message::question);
    receive();
    return mailbox->answer;
  }

  static bool state_shape(Question question, const char* name, int index, Ints shape) {
    mailbox->numbers[1] = shape.size();
    std::copy_n(shape.begin(), std::clamp<std::int64_t>(shape.size(), 0, max_rank),
                mailbox->numbers + 2);
    return ask(question, name, index).integer != 0;
  }

  std::int64_t axis_of(const char* name, std::int64_t axis) {
    const std::int64_t rank = tensor(name).shape.size();
    if (axis < -rank || axis >= rank) ask(Question::dim, name, axis);
    return axis < 0 ? axis + rank : axis;
  }

  static AttributeView view_of(const Value& value) {
    return {value.name, value.type, value.integer,
            value.real, value.text, {value.integers, value.count}};
  }
  const TensorView& view_of(std::int64_t index) const {
    static TensorView views[max_tensors];
    const Tensor& tensor = mailbox->tensors[index];
    return views[index] = {tensor.dtype,
                           {tensor.shape, tensor.rank},
                           {tensor.strides, tensor.rank},
                           tensor.elements,
                           reinterpret_cast<void*>(tensor.addresses[is_tight_ ? 1 : 0])};
  }

  bool is_tight_;
};

}  // namespace shapefuzz::guest
