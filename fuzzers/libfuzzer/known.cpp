#include "fuzzers/libfuzzer/known.hpp"

#include "core/findings_file.hpp"
#include "fuzzers/regions/region.hpp"

namespace shapefuzz {

KnownFindings::KnownFindings(const Path& findings_file, const std::string& kernel,
                             const Contract& contract) {
  if (!exists(findings_file)) return;
  const RunResults results = read_findings_file(findings_file);
  const std::vector<Trait> traits = traits_of(contract);
  for (const std::vector<Finding>* list : {&results.findings, &results.not_checked}) {
    for (const Finding& finding : *list) {
      // A rule of "always" would leave the target checking nothing, and passing.
      if ((finding.target != kernel && !finding.target.ends_with("." + kernel)) ||
          (finding.rule && finding.rule->is_always()))
        continue;
      known_.push_back({finding.failure, finding.rule ? std::optional(Region(*finding.rule, traits))
                                                      : std::nullopt});
    }
  }
}

bool KnownFindings::should_avoid(const Case& c) const {
  return std::ranges::any_of(known_, [&](const Known& known) {
    return gravity_of(known.failure.kind) == 0 && known.region && known.region->contains(c);
  });
}

bool KnownFindings::excuses(const Failure& failure, const Case& c) const {
  return std::ranges::any_of(known_, [&](const Known& known) {
    if (!is_like_known(known.failure, failure)) return false;
    return !known.region || names_its_cause(failure) || gravity_of(failure.kind) > 1 ||
           known.region->contains(c);
  });
}

}  // namespace shapefuzz
