// Holds every operator's derived gradients, in f64, to those of PyTorch's autograd.

#include <nlohmann/json.hpp>
#include <regex>

#include "cli/starters/starter_signature.hpp"
#include "core/formats/case_file.hpp"
#include "oracles/framework/compare.hpp"
#include "support/text/words.hpp"
#include "tests/libraries/library.hpp"
#include "tests/oracles/sampling.hpp"

namespace shapefuzz {
namespace {

// Returns the operator's starter signature in f64, as a backward pass from the first output to
// every float input. Returns nothing if the operator takes no f64, or gives no float.
std::optional<std::string> backward_signature_of(const Operator& op) {
  const auto takes_f64 = [](const InputDefinition& input) {
    return input.dtypes.contains(DType::f64);
  };
  if (std::ranges::none_of(op.inputs, takes_f64)) return std::nullopt;
  std::string text = std::regex_replace(starter_signature(op), std::regex("f32"), "f64");
  text = std::regex_replace(text, std::regex("to=i32"), "to=f64");
  text = std::regex_replace(text, std::regex(" over [a-z]+"), "");
  text = std::regex_replace(text, std::regex(R"(f64\[[^\]]*\](?! in))"), "$& in -4..4");
  const Contract forward(text);
  bool gives_float = false;
  for_each_case(forward, 5, [&](const Case&, const OracleResult& answer) {
    gives_float = is_float(answer.types[0].dtype);
  });
  if (!gives_float) return std::nullopt;
  std::vector<std::string> gradients;
  for (const TensorSpec& input : forward.signature().inputs) {
    if (input.dtypes.contains(DType::f64)) gradients.push_back("gradient_of_" + input.name.str());
  }
  return text.insert(std::min(text.find(" where "), text.size()),
                     " backward(dy) -> " + join(gradients));
}

struct Sample {
  Path file;
  Expected expected;
};

TEST_F(Program, GradientsAgreeWithAutograd) {
  if (!has_backend("torch")) GTEST_SKIP() << "torch is not built";
  std::map<std::string, std::vector<Sample>> samples;
  for (const Operator* op : all_operators()) {
    const std::optional<std::string> signature = backward_signature_of(*op);
    if (!signature) continue;
    std::vector<Sample>& own = samples[op->name.str()];
    const Contract contract(*signature);
    for_each_case(contract, 120, [&](const Case& c, const OracleResult& answer) {
      if (!answer.validity().is_defined() || c.inputs.back()->size() == 0 || own.size() == 40)
        return;
      own.push_back({fmt::format("{}-{}.json", op->name.view(), own.size()), answer.expected});
      nlohmann::json saved = nlohmann::json::parse(case_text(c));
      saved["comment"] =
          fmt::format("{} {}", contract.backward()->forward_count(), answer.types.size());
      write_file(own.back().file, saved.dump());
    });
  }
  const CommandResult python =
      run_command({source(".deps/torch/bin/python"), source("tests/libraries/autograd.py")});
  ASSERT_EQ(python.exit_code, 0) << python.output;

  int64_t all_evidence = 0;
  for (const auto& [name, own] : samples) {
    int64_t decided = 0;
    for (const auto& [file, expected] : own) {
      const std::string text = read_file(file);
      const Differences differences = compare(expected, parse_case(text, file).outputs);
      EXPECT_EQ(differences.wrong, 0) << file << text.substr(0, 2000);
      if (differences.wrong > 0) break;
      decided += differences.decided;
      all_evidence += differences.evidence;
    }
    EXPECT_GT(decided, 100) << name;
  }
  fmt::print("{} operators, {} gradients that are far from zero\n", samples.size(), all_evidence);
  EXPECT_GE(samples.size(), 100);
}

}  // namespace
}  // namespace shapefuzz
