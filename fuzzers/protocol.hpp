// What a supervisor and its worker say to each other: one reply to each request, as CBOR.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/files.hpp"
#include "fuzzers/verdict.hpp"
#include "oracles/contract.hpp"

namespace shapefuzz {

// A failure that is already known, and what the search does about it.
struct Steering {
  Failure failure;
  Rule region;
  // If the failure ends the process, only one in this many cases in the region is run. Otherwise
  // this is 0: all are run, and the failure is ignored there.
  int64_t run_one_in = 0;
  bool is_ignored_everywhere = false;
};

struct SearchJob {
  std::uint64_t seed = 0;
  int64_t most_cases = INT64_MAX;
  // Where libFuzzer keeps the inputs that reach new code, across restarts.
  Path corpus;
  std::vector<Steering> steering;
};

struct WorkerRequest {
  enum class Verb : std::uint8_t {
    list,
    examine,           // With every check, after the case's earlier calls.
    examine_launches,  // The same, but a case passes once a huge launch proves within the limits.
    expect,            // The oracle's outputs, which a user's own operator has only in the worker.
    search,            // Until told to stop, or the first failure. It is a worker's last request.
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
  Abilities abilities;
};

struct WorkerReply {
  std::vector<ListedTarget> targets;
  Verdict verdict;
  std::vector<Tensor> outputs;
};

// Sending does nothing, and receiving gives nothing, once the other side has gone.
void send(int descriptor, const WorkerRequest& request);
void send(int descriptor, const WorkerReply& reply);
std::optional<WorkerRequest> receive_request(int descriptor);
std::optional<WorkerReply> receive_reply(int descriptor);

}  // namespace shapefuzz
