#include "fuzzers/generate/work.hpp"

#include "oracles/framework/oracle.hpp"

namespace shapefuzz {

int64_t work_of(const Contract& contract, const Case& c) {
  return work_of(contract.op(), c, contract.op().infer(c).outputs);
}

}  // namespace shapefuzz
