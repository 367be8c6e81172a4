// Lets Python take part in a stretched case: see fuzzers/execution/sparse_run.hpp. These functions
// may be called only during one.

#include "targets/python/bridge/bridge.hpp"

namespace shapefuzz::python {
namespace {

SparseRun& sparse_run() { return *state().call->sparse_run(); }

}  // namespace

// Ends the process. The case counts as unsupported.
SHAPEFUZZ_FOR_PYTHON void shapefuzz_python_give_up(const char* why) {
  state().observer->give_up(why);
}

SHAPEFUZZ_FOR_PYTHON void* shapefuzz_python_allocate(int64_t bytes) {
  return sparse_run().allocate(bytes);
}

SHAPEFUZZ_FOR_PYTHON void shapefuzz_python_fill(void* data, int64_t bytes, const void* pattern,
                                                int64_t pattern_size) {
  sparse_run().fill(data, bytes, pattern, pattern_size);
}

SHAPEFUZZ_FOR_PYTHON bool shapefuzz_python_is_known(const void* data, int64_t bytes) {
  return sparse_run().is_known(data, bytes);
}

SHAPEFUZZ_FOR_PYTHON void shapefuzz_python_note_written(const void* data, int64_t bytes,
                                                        bool is_known) {
  is_known ? sparse_run().note_written(data, bytes) : sparse_run().note_unknown(data, bytes);
}

SHAPEFUZZ_FOR_PYTHON void shapefuzz_python_note_copied(const void* to, const void* from,
                                                       int64_t bytes) {
  sparse_run().note_copied(to, from, bytes);
}

// `result` must have the layout of the output that starts at `output`.
SHAPEFUZZ_FOR_PYTHON void shapefuzz_python_take_ends(const void* output, const std::byte* result) {
  GuardedCall& call = *state().call;
  for (int index = 0; index < call.output_count(); ++index) {
    if (call.output(index).data == output) call.copy_ends_to_output(index, result);
  }
}

}  // namespace shapefuzz::python
