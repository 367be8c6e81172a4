// What a supervisor and its worker say to each other: one reply to each request, as CBOR.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/finding/finding.hpp"
#include "fuzzers/protocol/verdict.hpp"
#include "oracles/contract/contract.hpp"
#include "support/os/files.hpp"

namespace shapefuzz {

// Failures that the search has met already, and what it does about them.
struct KnownRegion {
  // It does not stop for these.
  Scope scope;
  // Where the failure is expected to end the process. Such cases are run only after this much other
  // work. It is 0 for a failure that leaves the process alive.
  Rule avoided;
  int64_t work_between_samples = 0;
  // Whether a sample that passes ends the search, so that `avoided` can be drawn again.
  bool is_open_to_refuting = false;
};

struct SearchJob {
  std::uint64_t seed = 0;
  int64_t max_cases = INT64_MAX;
  // Where libFuzzer keeps the inputs that reach new code, across restarts.
  Path corpus;
  std::vector<KnownRegion> known_regions;
  // Lowered for a user's reference that takes too long on large cases.
  int64_t max_case_elements = INT64_MAX;
  // What every case of this search has.
  Variants process_variants;
  // Whether to go on a little past the limits, until a case has shown the kernel to be right.
  bool needs_evidence = false;
};

struct WorkerRequest {
  enum class Verb : std::uint8_t {
    list,
    run_case,               // With every check, after the case's earlier calls.
    run_case_unforked,      // The same, but for the check that needs a forked process.
    run_for_launch_limits,  // The same, but a case passes once a huge launch proves within the
                            // limits.
    expect,        // The oracle's outputs, which a user's own operator has only in the worker.
    outputs,       // The kernel's, unjudged. None unless the case is defined.
    cover,         // Runs it once, and adds what it reached to the status.
    write_native,  // The case as source code, for a real library.
    serve_forks,   // From then on the worker answers only a ForkServer's orders.
    search,        // Until told to stop, or the first failure. It is a worker's last request.
  };

  Verb verb = Verb::list;
  std::string target;
  std::optional<Case> c;
  SearchJob job;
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
  // Which of a search's regions its last case passed in, or -1.
  int refuted_region = -1;
  std::vector<Tensor> outputs;
  NativeCalls native;
};

// Sending does nothing, and receiving gives nothing, once the other side has gone.
void send(int descriptor, const WorkerRequest& request);
void send(int descriptor, const WorkerReply& reply);
std::optional<WorkerRequest> receive_request(int descriptor);
std::optional<WorkerReply> receive_reply(int descriptor);

}  // namespace shapefuzz
