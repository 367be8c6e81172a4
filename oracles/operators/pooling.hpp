// Provides what MaxPool and AveragePool share. With `ceil_mode` the last window may reach past the
// padding, and that part of it is never counted. framework/windows.hpp defines windows and taps.
#pragma once

#include "oracles/framework/windows.hpp"
#include "oracles/reference.hpp"

namespace shapefuzz {

// Returns a pooling Operator that lacks only its formula or reference. `flag` names the 0-or-1
// attribute that only this operator has, such as `count_include_pad`.
Operator pooling_operator(Name name, DTypeSet dtypes, Name flag);

Windows pooling_windows(const Case& c);

bool counts_padding(const Case& c);

// Calls `visit(position in y, start of the channel in x, window, taps)` for each element of y.
template <class Visit>
void for_each_pool(const Shape& x, const Windows& windows, const Visit& visit) {
  const int64_t channels = x[0] * x[1];
  const int64_t x_places = x.from(2).elements();
  const int64_t y_places = windows.counts().elements();
  if (channels == 0) return;
  for_each_window(windows, [&](int64_t place, const Index& window, std::span<const Tap> taps) {
    for (int64_t channel = 0; channel < channels; ++channel)
      visit(channel * y_places + place, channel * x_places, window, taps);
  });
}

}  // namespace shapefuzz
