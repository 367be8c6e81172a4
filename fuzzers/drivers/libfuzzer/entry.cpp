// Implements a plain libFuzzer program for OSS-Fuzz, with no supervisor or worker. The program's
// file name, KERNEL or PREFIX_KERNEL, says which kernel it fuzzes.
//
// If SHAPEFUZZ_SEEDS names a folder, the program writes a subfolder of seeds for each kernel there,
// and exits.

#include "fuzzers/drivers/libfuzzer/assertion.hpp"
#include "fuzzers/drivers/libfuzzer/known.hpp"
#include "fuzzers/execution/in_process.hpp"
#include "fuzzers/generate/generate.hpp"
#include "fuzzers/protocol/worker_status.hpp"
#include "fuzzers/worker/planner.hpp"

namespace shapefuzz {
namespace {

constexpr int seed_count = 48;
// The costlier checks are made on one input in this many.
constexpr int inputs_per_full_check = 16;
// These limits keep a case well within OSS-Fuzz's 25 seconds and 2,560 MB. The second is lower
// because a simulated thread costs far more than an element.
constexpr int64_t max_work = 1 << 22;
constexpr int64_t max_simulated_work = 1 << 14;

std::string kernel_named_by(const std::string& program) {
  std::string longest;
  for (const RegisteredTarget& target : targets_of_this_program()) {
    const std::string name = target.name;
    if ((program == name || program.ends_with("_" + name)) && name.size() > longest.size())
      longest = name;
  }
  return longest.empty() ? find_target(targets_of_this_program(), program).name : longest;
}

void write_seeds(const Path& folder) {
  for (const RegisteredTarget& target : targets_of_this_program()) {
    const Contract& contract = contract_of(target.name);
    Planner planner(contract, 0);
    for (int seed = 0; seed < seed_count; ++seed) {
      const Plan plan = planner.next({});
      planner.charge(work_per_call + (plan.c ? work_of(contract, *plan.c) : 0));
      std::array<std::uint8_t, max_recording_bytes> bytes{};
      write_file(folder / target.name / std::to_string(seed),
                 {reinterpret_cast<const char*>(bytes.data()), encode(plan.choices, bytes)});
    }
  }
}

class Fuzzer {
 public:
  explicit Fuzzer(const Path& program)
      : kernel_(kernel_named_by(program.filename())),
        contract_(contract_of(kernel_)),
        known_(program.string() + ".known.json", kernel_, contract_) {}

  std::size_t mutate(std::span<std::uint8_t> buffer, std::size_t size, unsigned seed) {
    if (!planner_) planner_.emplace(contract_, seed);
    return std::max<std::size_t>(encode(planner_->next(decode(buffer.first(size))).choices, buffer),
                                 1);
  }

  // Returns whether the input may be kept.
  bool test(std::span<const std::uint8_t> bytes) {
    RecordedSource source(decode(bytes));
    const Plan plan = plan_from(contract_, source);
    const int64_t work = plan.c ? work_of(contract_, *plan.c) : 0;
    if (planner_) planner_->charge(work_per_call + work);
    if (!plan.c || work > (contract_.capabilities().has_device ? max_simulated_work : max_work) ||
        known_.should_avoid(*plan.c))
      return false;

    // The checks depend on the input's hash, so that an input gets the same ones when it is
    // reproduced.
    const bool is_run_twice =
        stable_hash({reinterpret_cast<const char*>(bytes.data()), bytes.size()}) %
            inputs_per_full_check ==
        0;
    const Verdict verdict =
        run_case_here(kernel_, *plan.c, is_run_twice ? Checks::all : Checks::single_run);
    if (planner_) planner_->comparisons().collect(plan.choices);
    if (verdict.has_failed() && !known_.excuses(verdict.failure, *plan.c))
      abort_with(kernel_, *plan.c, plan.choices, verdict.failure);
    return verdict.outcome == Outcome::passed;
  }

 private:
  std::string kernel_;
  const Contract& contract_;
  KnownFindings known_;
  std::optional<Planner> planner_;
};

std::optional<Fuzzer> fuzzer;

}  // namespace
}  // namespace shapefuzz

extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** arguments) {
  using namespace shapefuzz;
  try {
    const char* seeds = std::getenv("SHAPEFUZZ_SEEDS");
    if (seeds == nullptr) {
      fuzzer.emplace((*arguments)[0]);
      return 0;
    }
    write_seeds(seeds);
    std::exit(0);
  } catch (const Error& error) {
    fmt::print(stderr, "shapefuzz: {}\n", error.what());
    std::exit(2);
  }
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  return shapefuzz::fuzzer->test({bytes, size}) ? 0 : -1;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* bytes, std::size_t size,
                                               std::size_t capacity, unsigned seed) {
  return shapefuzz::fuzzer->mutate({bytes, capacity}, size, seed);
}
