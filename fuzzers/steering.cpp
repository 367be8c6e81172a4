#include "fuzzers/steering.hpp"

#include "fuzzers/triage/matching.hpp"

namespace shapefuzz {

bool Steering::covers(const Failure& other, bool is_inside) const {
  if (!is_like_known(failure, other)) return false;
  // A kernel that loses precision may well mishandle NaN for another reason.
  const bool may_be_apart =
      failure.kind == FailureKind::precision && other.kind == FailureKind::special_value;
  return is_inside || (is_ignored_everywhere && !may_be_apart &&
                       failure.has_source_site() == other.has_source_site());
}

}  // namespace shapefuzz
