#include "kernels/onnxruntime/messages.hpp"

namespace kernels::onnxruntime {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

// Returns the text after the first `open` bracket's matching `close`.
std::string_view after_brackets(std::string_view text, char open, char close) {
  int depth = 0;
  for (std::size_t at = text.find(open); at < text.size(); ++at) {
    if (text[at] == open) ++depth;
    if (text[at] == close && --depth == 0) return text.substr(at + 1);
  }
  return text;
}

// Skips the C++ signature in a message like "void f(int) const [with T = float] rank > 0 was
// false."
std::string_view after_signature(std::string_view text) {
  text = after_brackets(text, '(', ')');
  while (text.starts_with("::")) text = after_brackets(text, '(', ')');
  if (text.starts_with(">")) text.remove_prefix(1);
  if (text.starts_with(" const")) text.remove_prefix(6);
  return text.starts_with(" [with ") ? after_brackets(text, '[', ']') : text;
}

}  // namespace

std::string gist_of(std::string_view message) {
  for (const std::string_view stage : {"Status Message: ", "Exception during initialization: "}) {
    if (const std::size_t at = message.rfind(stage); at != nowhere)
      message.remove_prefix(at + stage.size());
  }
  message = message.substr(0, message.find_last_not_of(" \n") + 1);
  if (const std::size_t at = message.find(" (tensor(");
      message.starts_with("Type Error") && at != nowhere)
    return std::string(message.substr(0, at));
  const std::size_t end_of_place = message.find(' ');
  if (!message.starts_with('/') || end_of_place == nowhere) return std::string(message);
  const std::size_t file = message.rfind('/', end_of_place) + 1;
  return std::string(message.substr(file, end_of_place - file))
      .append(after_signature(message.substr(end_of_place)));
}

bool lacks_a_type(std::string_view message) {
  return message.find("data type is not supported") != nowhere ||
         message.find("Fp16 is not supported") != nowhere;
}

}  // namespace kernels::onnxruntime
