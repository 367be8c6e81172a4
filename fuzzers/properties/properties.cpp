#include "fuzzers/properties/properties.hpp"

#include <map>

#include "core/case_file.hpp"
#include "core/random_source.hpp"
#include "fuzzers/execution/examiner.hpp"
#include "oracles/generate.hpp"

namespace shapefuzz {
namespace {

// Each answer is drawn as the fuzzer would draw it, and is then RapidCheck's to shrink.
class PickingSource : public ChoiceSource {
 public:
  PickingSource(std::uint64_t seed, int size)
      : random_(seed), drawn_(random_, 8 + int64_t{size} * size / 2) {}

  int64_t answer(const Request& request) override {
    const int64_t value = drawn_.answer(request);
    if (request.kind == Request::Kind::seed) return value;
    return *rc::gen::shrink(rc::gen::just(value), [](int64_t current) {
      return rc::shrink::towards<int64_t>(current, 0);
    });
  }

 private:
  Random random_;
  RandomSource drawn_;
};

class AbortingWatch final : public Watch {
 public:
  void entering(const GuardedCall&) override {}
  void leaving() override {}
  void launching(std::int64_t) override {}
  // A device cannot go on after either.
  void fault(const DeviceFault& fault) override { stop(fault.message); }
  void cannot_continue(const char* why) override { stop(why); }

 private:
  static void stop(const char* why) {
    fmt::print(stderr, "shapefuzz: the device stopped: {}\n", why);
    std::abort();
  }
};

struct Kernel {
  explicit Kernel(const RegisteredTarget& registered)
      : target(registered),
        contract(target.signature, target.abilities()),
        examiner(contract, watch) {}

  const RegisteredTarget& target;
  Contract contract;
  AbortingWatch watch;
  Examiner examiner;
};

Kernel& kernel_named(const std::string& name) {
  static const std::vector<RegisteredTarget> targets = take_registered_targets();
  static std::map<std::string, Kernel> kernels;
  return kernels.try_emplace(name, find_target(targets, name)).first->second;
}

}  // namespace

rc::Gen<Case> cases_of(const Contract& contract) {
  const rc::Gen<std::optional<Case>> attempts = rc::gen::withSize([&contract](int size) {
    return rc::gen::exec([&contract, size] {
      PickingSource source(*rc::gen::noShrink(rc::gen::resize(rc::kNominalSize,
                                                              rc::gen::arbitrary<std::uint64_t>())),
                           size);
      Choices choose(source);
      return generate(contract, choose);
    });
  });
  const auto has_case = [](const std::optional<Case>& attempt) { return attempt.has_value(); };
  return rc::gen::map(rc::gen::suchThat(attempts, has_case),
                      [](std::optional<Case> attempt) { return std::move(*attempt); });
}

const Contract& contract_of(const std::string& kernel) { return kernel_named(kernel).contract; }

Verdict examine_here(const std::string& kernel, const Case& c) {
  Kernel& found = kernel_named(kernel);
  return found.examiner.examine(found.target, c, Checks::all);
}

void check_kernel(const std::string& kernel) {
  const Verdict verdict = examine_here(kernel, *cases_of(contract_of(kernel)));
  if (verdict.has_failed())
    RC_FAIL(fmt::format("{}: {}", name_of(verdict.failure.kind), verdict.failure.message));
  RC_PRE(verdict.outcome == Outcome::passed);
}

void showValue(const Case& c, std::ostream& stream) { stream << case_text(c); }

}  // namespace shapefuzz
