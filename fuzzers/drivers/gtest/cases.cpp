#include "fuzzers/drivers/gtest/cases.hpp"

#include "core/formats/case_file.hpp"
#include "fuzzers/generate/generate.hpp"
#include "fuzzers/generate/random_source.hpp"
#include "oracles/contract/variants.hpp"

namespace shapefuzz {
namespace {

// Draws each choice as the fuzzer would, and lets RapidCheck shrink it.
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

}  // namespace

rc::Gen<Case> cases_of(const Contract& contract) {
  const rc::Gen<std::optional<Case>> attempts = rc::gen::withSize([&contract](int size) {
    return rc::gen::exec([&contract, size] {
      PickingSource source(*rc::gen::noShrink(rc::gen::resize(rc::kNominalSize,
                                                              rc::gen::arbitrary<std::uint64_t>())),
                           size);
      Choices choose(source);
      std::optional<Case> c = generate(contract, choose);
      // All of a property's cases share the test's process.
      if (c) set_variants(*c, all_process_variants(contract).front());
      return c;
    });
  });
  const auto has_case = [](const std::optional<Case>& attempt) { return attempt.has_value(); };
  return rc::gen::map(rc::gen::suchThat(attempts, has_case),
                      [](std::optional<Case> attempt) { return std::move(*attempt); });
}

void showValue(const Case& c, std::ostream& stream) { stream << case_text(c); }

}  // namespace shapefuzz
