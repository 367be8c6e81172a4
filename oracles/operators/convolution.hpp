// The code that Conv and ConvTranspose share. x is [batch, channel, spatial dims...]. The channels
// are split into `group` groups, and an output channel reads only the input channels of its group.
// A "place" is one position in the spatial dims, and a "tap" is one position in the filter.
#pragma once

#include "oracles/framework/windows.hpp"
#include "oracles/reference.hpp"

namespace shapefuzz {

// The channels of a convolution. `inputs` and `outputs` count those of one group.
struct ChannelGroups {
  int64_t groups, inputs, outputs;
};

// Draws the channels, and sets `group` and sometimes `kernel_shape`.
ChannelGroups draw_channels(Choices& choose, Draft& draft, const Shape& kernel);

// Adds the inputs x, w and sometimes a bias, and draws the batch size. `lengths` are the spatial
// dims of x, and `weights` is the shape of w.
void draw_tensors(Choices& choose, Draft& draft, const ChannelGroups& channels,
                  const Shape& lengths, const Shape& weights);

// Returns the filter's spatial dims, such as [3, 3].
inline Shape kernel_of(const Case& c) { return c.input(1).shape.from(2); }

// Checks the ranks, and that `group` divides the first axis of w.
Validity check_groups(const Case& c);

// Checks that x, the bias and `kernel_shape` agree with w. `inputs` and `outputs` are the channel
// counts that w implies, over all groups.
Validity check_channel_counts(const Case& c, int64_t inputs, int64_t outputs);

// Defines the attributes of a window, and `group`.
std::vector<AttributeDefinition> convolution_attributes();

// Returns an Operator with the fields that Conv and ConvTranspose share. The caller adds the rest.
Operator convolution_operator(Name name);

// Adds the bias, if the case has one, to each channel of y.
template <class T>
void add_bias(const Case& c, const Values<T>& bias, Values<T>& y) {
  if (!c.has_input(2)) return;
  const int64_t places = y.shape().from(2).elements();
  for (int64_t at = 0; at < y.size(); ++at)
    y.set(at, sum_with_bias(y[at], bias[at / places % y.dim(1)]));
}

// Marks as undecided the elements of y that depend on how a kernel treats padding. A kernel may
// skip a tap that falls outside x, or multiply its weight by zero. The two differ if the weight is
// a NaN or an infinity. `output_of(position)` gives the output channel of an element of w.
// `count_taps()` gives, for each place of y, how many taps fall inside x.
template <class T, class OutputOf, class CountTaps>
void allow_skipping_taps(const Values<T>& w, const OutputOf& output_of, const CountTaps& count_taps,
                         Values<T>& y) {
  if (w.exact_input() != nullptr && w.exact_input()->is_finite()) return;
  Buffer<std::uint8_t> is_at_risk(y.dim(1), 0);
  for (int64_t at = 0; at < w.size(); ++at) is_at_risk[output_of(at)] |= !is_surely_finite(w[at]);
  const Buffer<int64_t> taps = count_taps();
  const int64_t places = std::ssize(taps);
  const int64_t kernel_size = w.shape().from(2).elements();
  for (int64_t at = 0; at < y.size(); ++at) {
    if (is_at_risk[at / places % y.dim(1)] != 0 && taps[at % places] < kernel_size)
      y.set(at, T::undecided());
  }
}

}  // namespace shapefuzz
