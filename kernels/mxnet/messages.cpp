#include "kernels/mxnet/messages.hpp"

#include <algorithm>

namespace kernels::mxnet {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

constexpr std::string_view limits[] = {
    // The type switches of mshadow/base.h and operator/mxnet_op.h.
    "Unknown type enum",
    "This operation only support",
    "This operation does not support",
    "Do not support `float16` as input",
    // The switches on rank.
    "too large",
    "Too many broadcast dimensions",
    "Too many reduction axes",
    ":MAX_DIM",
    "Transpose support at most 6 dimensions",
    // A parameter's declared range, such as num_filter's.
    "should be greater equal to",
    // Deconvolution (the typo is MXNet's), Pad, depth_to_space, and the maximum of an empty array.
    "must be samller than stride",
    "only supports padding sizes smaller than the input size",
    "Depth dimension:1 cannot be 0",
    "Operation requires a 4D tensor. Size of dimension",
    "zero-size array to reduction operation",
};

}  // namespace

std::string gist_of(std::string_view message) {
  // Cut off the stack trace, or the list of all of the operator's parameters.
  message =
      message.substr(0, std::min(message.find("Stack trace"), message.find(", in operator ")));
  // Drop the prefix of a message like "[12:00:00] ../src/file.cc:12: text".
  if (const std::size_t place = message.rfind("] ../"); place != nowhere)
    message.remove_prefix(std::min(message.find(": ", place), message.size() - 2) + 2);
  if (message.starts_with("MXNetError: ")) message.remove_prefix(message.find(' ') + 1);
  std::string gist(message.substr(0, message.find_last_not_of(" :\n") + 1));
  std::ranges::replace(gist, '\n', ' ');
  return gist;
}

bool states_a_limit(std::string_view message) {
  return std::ranges::any_of(
      limits, [&](std::string_view limit) { return message.find(limit) != nowhere; });
}

}  // namespace kernels::mxnet
