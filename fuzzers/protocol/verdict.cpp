#include "fuzzers/protocol/verdict.hpp"

namespace shapefuzz {

void count(const Verdict& verdict, Tally& tally) {
  tally.elements += verdict.decided;
  tally.evidence += verdict.evidence;
  tally.undecided_elements += verdict.undecided;
  switch (verdict.outcome) {
    case Outcome::unsupported: ++tally.unsupported; break;
    case Outcome::undecided: ++tally.undecided; break;
    case Outcome::discarded: ++tally.discarded; break;
    case Outcome::passed:
    case Outcome::failed:
      ++tally.cases;
      if (verdict.case_class == CaseClass::invalid) ++tally.invalid;
      if (verdict.case_class == CaseClass::unspecified) ++tally.unspecified;
      if (verdict.case_class == CaseClass::defined && verdict.is_empty) ++tally.empty;
  }
}

}  // namespace shapefuzz
