#include "fuzzers/supervisor/target.hpp"

#include "core/signature/locate.hpp"
#include "fuzzers/supervisor/worker_process.hpp"
#include "oracles/generate.hpp"

namespace shapefuzz {

void Target::prepare() {
  try {
    contract = std::make_shared<const Contract>(declaration.signature, declaration.abilities);
    check_by_sampling(*contract);
  } catch (const SignatureError& error) {
    throw Error(describe_mistake(error, declaration.signature, declaration.file, declaration.line));
  }
}

std::vector<Target> targets_in(const Workshop& workshop, const Module& module,
                               const std::string& prefix) {
  std::vector<Target> targets;
  for (const ListedTarget& listed :
       WorkerProcess(workshop, module, WorkerProcess::Copies::plain).ask({}).targets) {
    targets.push_back({.name = prefix + listed.name, .module = module, .declaration = listed});
  }
  return targets;
}

}  // namespace shapefuzz
