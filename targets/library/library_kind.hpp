// Defines the kind of target that is a prebuilt library, such as ONNX Runtime, run through a
// bundled adapter.
#pragma once

#include "targets/common/builder.hpp"

namespace shapefuzz {

// Returns the manifests of the real libraries, including those that have not been built.
std::vector<Manifest> library_manifests(const Installation& installation);

// Returns the targets of a library's adapter, or none if the manifest is not a library's.
std::vector<Target> library_targets(const WorkerConfig& config, const Manifest& manifest);

// Hands each hosted target to its adapter. A hosted target, such as a SHAPEFUZZ_TORCH_OPERATOR, has
// no kernel of its own: it names an operator that the adapter loads from the user's shared library.
void attach_hosts(const WorkerConfig& config, std::vector<Target>& targets);

}  // namespace shapefuzz
