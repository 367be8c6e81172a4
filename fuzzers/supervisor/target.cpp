#include "fuzzers/supervisor/target.hpp"

#include "fuzzers/generate/checked_contract.hpp"
#include "fuzzers/supervisor/fork_server.hpp"

namespace shapefuzz {

void Target::prepare() {
  contract = checked_contract(declaration.signature, declaration.capabilities, declaration.file,
                              declaration.line);
}

std::vector<Target> targets_in(const WorkerConfig& config, const Module& module,
                               const std::string& prefix) {
  const auto server = module.kind->traits().uses_fork_server
                          ? std::make_shared<ForkServer>(config, module)
                          : nullptr;
  const std::vector<ListedTarget> declared =
      server ? server->targets() : WorkerProcess(config, module, Copies::plain).ask({}).targets;
  std::vector<Target> targets;
  targets.reserve(declared.size());
  for (ListedTarget listed : declared) {
    listed.file = config.installation.resolve(listed.file);
    targets.push_back({prefix + listed.name, module, server, listed});
  }
  return targets;
}

}  // namespace shapefuzz
