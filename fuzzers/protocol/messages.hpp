// Defines the messages between a supervisor and its worker. Each request gets one reply, and both
// are sent as CBOR.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/finding/finding.hpp"
#include "fuzzers/protocol/verdict.hpp"
#include "oracles/contract/contract.hpp"
#include "support/os/files.hpp"

namespace shapefuzz {

// Failures that have been seen already, and how a search should treat them.
struct KnownRegion {
  // The search counts failures within this scope, and does not stop for them.
  Scope scope;
  // The cases on which the failure is expected to end the process. The search skips them until it
  // has done `work_between_samples` of other work. That is 0 if the failure leaves the process
  // alive.
  Rule avoided;
  int64_t work_between_samples = 0;
  // Whether the search should stop if a case in `avoided` passes, so that the rule can be
  // relearned.
  bool stops_on_pass = false;
};

struct SearchJob {
  std::uint64_t seed = 0;
  int64_t max_cases = INT64_MAX;
  // Where libFuzzer keeps the inputs that reach new code, across restarts.
  Path corpus;
  std::vector<KnownRegion> known_regions;
  // Lowered for a user's reference that takes too long on large cases.
  int64_t max_case_elements = INT64_MAX;
  // The variants that are fixed for a whole process, which every case of this search is given.
  Variants process_variants;
  // Whether to go on a little past the limits, until a case has shown the kernel to be right.
  bool needs_evidence = false;
  // Whether to begin with the signature's typical sizes, and try them all whatever the time.
  bool needs_typical_sizes = false;
};

struct WorkerRequest {
  enum class Verb : std::uint8_t {
    list,                   // List the module's targets.
    run_case,               // Run the case's earlier calls, and then the case with every check.
    run_case_unforked,      // The same, without the check that needs a forked process.
    run_for_launch_limits,  // The same, but pass once a huge launch is within the limits.
    expect,        // Return the oracle's outputs. A user's own reference exists only in the worker.
    outputs,       // Return the kernel's outputs, unjudged, if the case is defined.
    cover,         // Run the case once, and add its coverage to the status.
    write_native,  // Return the case as source code, for a real library.
    serve_forks,   // Become a fork server, and answer only ForkRequests from now on.
    search,        // Search until told to stop or a new failure is seen, and then exit.
  };

  Verb verb = Verb::list;
  std::string target;
  std::optional<Case> c;
  SearchJob job;
  // Whether a case to run is discarded if its reference proves to be costly.
  bool is_dispensable = false;
};

struct ListedTarget {
  std::string name;
  std::string signature;
  std::string file;
  int line = 0;
  Capabilities capabilities;
  // The backend that runs it, if it is an operator in the user's shared library.
  std::string host;
  std::string library_version;
};

struct WorkerReply {
  std::vector<ListedTarget> targets;
  Verdict verdict;
  ExpectedBehavior expected;
  // The index of the known region in which a search's last case unexpectedly passed, or -1.
  int disproved_region = -1;
  std::vector<Tensor> outputs;
  NativeCalls native;
};

// Sending does nothing, and receiving gives nothing, once the other side has gone.
void send(int descriptor, const WorkerRequest& request);
void send(int descriptor, const WorkerReply& reply);
std::optional<WorkerRequest> receive_request(int descriptor);
std::optional<WorkerReply> receive_reply(int descriptor);

}  // namespace shapefuzz
