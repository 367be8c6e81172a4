// Prebuilt libraries, such as ONNX Runtime, which run behind a bundled adapter.
#pragma once

#include "targets/common/builder.hpp"

namespace shapefuzz {

// The manifests of the real libraries, including those that have not been built.
std::vector<Manifest> library_manifests(const Installation& installation);

// The targets of a library's adapter. There are none if the manifest is another kind's.
std::vector<Target> library_targets(const WorkerConfig& config, const Manifest& manifest);

// A user's file may only name an operator, for an adapter to load from the user's shared library.
// This makes each such target one of that adapter's.
void attach_hosts(const WorkerConfig& config, std::vector<Target>& targets);

}  // namespace shapefuzz
