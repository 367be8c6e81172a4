#include "runs/inputs/target_cases.hpp"

#include "oracles/contract/admission.hpp"
#include "oracles/framework/cost_limit.hpp"

namespace shapefuzz {

std::vector<Fitting> fit(const SavedCase& saved, std::span<const Target> targets) {
  std::vector<Fitting> fittings;
  for (const Target& target : targets) {
    if (target.contract->op().name != saved.c.op) continue;
    Fitting fitting{&target, saved.c};
    with_origin(saved, [&] {
      fitting.objection = admit_saved(*target.contract, fitting.c);
      if (fitting.objection) return;
      check_cost(target.contract->op(), fitting.c);
      for (const Case& call : fitting.c.earlier) check_cost(target.contract->op(), call);
    });
    fittings.push_back(std::move(fitting));
  }
  return fittings;
}

std::string why_no_target(const SavedCase& saved) {
  if (find_operator(saved.c.op) == nullptr) return unknown_operator(saved.c.op);
  return fmt::format("no selected target is a {}", saved.c.op.view());
}

}  // namespace shapefuzz
