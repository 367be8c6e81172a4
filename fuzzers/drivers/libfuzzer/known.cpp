#include "fuzzers/drivers/libfuzzer/known.hpp"

#include "core/formats/findings_file.hpp"

namespace shapefuzz {

KnownFindings::KnownFindings(const Path& findings_file, const std::string& kernel,
                             const Contract& contract) {
  if (!exists(findings_file)) return;
  const RunResults results = read_findings_file(findings_file);
  const std::vector<Feature> features = features_of(contract);
  for (const std::vector<Finding>* list : {&results.findings, &results.not_checked}) {
    for (const Finding& finding : *list) {
      // A finding whose rule is "always" is ignored, or the target would pass while checking
      // nothing.
      if ((finding.target != kernel && !finding.target.ends_with("." + kernel)) ||
          (finding.rule && finding.rule->is_always()))
        continue;
      std::ranges::move(matchers_of(finding, features), std::back_inserter(matchers_));
      if (finding.rule && is_fatal(finding.failure.kind))
        avoided_.emplace_back(*finding.rule, features);
    }
  }
}

bool KnownFindings::should_avoid(const Case& c) const {
  return std::ranges::any_of(avoided_, [&](const Region& region) { return region.contains(c); });
}

bool KnownFindings::excuses(const Failure& failure, const Case& c) const {
  return any_covers(matchers_, failure, c);
}

}  // namespace shapefuzz
