#include "cudasim/runtime/math/warp_exchange.hpp"

#include <algorithm>
#include <bit>

#include "cudasim/runtime/checks/garbage.hpp"
#include "cudasim/runtime/math/bits.hpp"
#include "cudasim/runtime/math/matrix_product.hpp"

namespace shapefuzz::cudasim {
namespace {

using Requests = std::span<LaneRequest, warp_size>;
using enum WarpOperation;

constexpr std::uint64_t predicate = std::uint64_t{1} << warp_predicate_bit;

// Returns one lane's result of shfl.sync, as the PTX ISA defines it. If the source lane is out of
// range, the lane gets its own value back.
Tainted shuffle(Requests requests, std::uint32_t lanes, int lane) {
  const LaneRequest& request = requests[lane];
  const int selector = request.selector % warp_size;
  const int segment = (request.bounds >> 8) % warp_size;
  const int limit = (lane & segment) | (request.bounds % warp_size & ~segment);

  int source = (lane & segment) | (selector & ~segment);
  if (request.operation == shuffle_up) source = lane - selector;
  if (request.operation == shuffle_down) source = lane + selector;
  if (request.operation == shuffle_butterfly) source = lane ^ selector;
  const bool in_range = request.operation == shuffle_up ? source >= limit : source <= limit;

  if (!in_range) return request.value;
  if ((lanes & bit(source)) == 0) {
    return {low_bits(32) | predicate, make_taint(Garbage::inactive_lane, request.site)};
  }
  return {requests[source].value.bits | predicate, requests[source].value.taint};
}

std::uint32_t lanes_holding(Requests requests, std::uint32_t lanes, std::uint64_t value) {
  std::uint32_t holders = 0;
  for_each_bit(lanes, [&](int lane) {
    if (requests[lane].value.bits == value) holders |= bit(lane);
  });
  return holders;
}

std::uint32_t combine(WarpOperation operation, std::uint32_t a, std::uint32_t b) {
  switch (operation) {
    case reduce_add: return a + b;
    case reduce_min: return std::min<std::int32_t>(a, b);
    case reduce_max: return std::max<std::int32_t>(a, b);
    case reduce_unsigned_min: return std::min(a, b);
    case reduce_unsigned_max: return std::max(a, b);
    case reduce_and: return a & b;
    case reduce_or: return a | b;
    default: return a ^ b;
  }
}

// Returns the result of an operation that gives every lane the same value.
std::uint64_t common_result(Requests requests, std::uint32_t lanes) {
  const LaneRequest& first = requests[std::countr_zero(lanes)];
  switch (first.operation) {
    case sync: return 0;
    case vote_all: return lanes_holding(requests, lanes, 1) == lanes;
    case vote_any: return lanes_holding(requests, lanes, 1) != 0;
    case vote_uniform: return lanes_holding(requests, lanes, first.value.bits) == lanes;
    case vote_ballot: return lanes_holding(requests, lanes, 1);
    case match_all:
      return lanes_holding(requests, lanes, first.value.bits) == lanes ? lanes | predicate : 0;
    default: break;
  }
  std::uint32_t total = first.value.bits;
  for_each_bit(lanes & (lanes - 1), [&](int lane) {
    total = combine(first.operation, total, requests[lane].value.bits);
  });
  return total;
}

}  // namespace

void exchange(Requests requests, std::uint32_t lanes) {
  const WarpOperation operation = requests[std::countr_zero(lanes)].operation;
  if (operation >= shuffle_up && operation <= shuffle_index) {
    for_each_bit(lanes, [&](int lane) { requests[lane].result = shuffle(requests, lanes, lane); });
  } else if (operation == multiply_matrices) {
    if (std::popcount(lanes) != warp_size) {
      report(Kind::divergence,
             Text("a matrix product needs the whole warp, and has lanes 0x%08x", lanes));
    }
    multiply_matrices_of(requests);
  } else if (operation == elect) {
    const std::uint64_t leader = std::countr_zero(lanes);
    for_each_bit(lanes, [&](int lane) {
      requests[lane].result = {lane == leader ? leader | predicate : leader, 0};
    });
  } else if (operation == match_any) {
    for_each_bit(lanes, [&](int lane) {
      requests[lane].result = {lanes_holding(requests, lanes, requests[lane].value.bits), 0};
    });
  } else {
    const std::uint64_t result = common_result(requests, lanes);
    for_each_bit(lanes, [&](int lane) { requests[lane].result = {result, 0}; });
  }
}

}  // namespace shapefuzz::cudasim
