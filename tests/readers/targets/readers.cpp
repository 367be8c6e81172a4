#include "tests/readers/targets/readers.hpp"

#include <deque>
#include <ranges>

#include "core/formats/case_file.hpp"
#include "core/formats/findings_file.hpp"
#include "core/formats/npy.hpp"
#include "core/signature/locate.hpp"
#include "fuzzers/generate/generate.hpp"
#include "oracles/contract/admission.hpp"
#include "oracles/framework/oracle.hpp"
#include "oracles/onnx/export.hpp"
#include "oracles/onnx/test_folder.hpp"
#include "support/base/random.hpp"
#include "support/text/words.hpp"

namespace shapefuzz {
namespace {

using Seeds = std::vector<std::string>;

// Larger ones only slow the search.
constexpr int64_t largest_followed = 4096;

const Path& scratch() {
  static const ScratchFolder folder;
  return folder.path();
}

// Nothing if it is refused, with a message that begins with the input's name.
template <class Read>
auto attempt(const std::string& origin, const Read& read) -> std::optional<decltype(read())> {
  try {
    return read();
  } catch (const Error& error) {
    require(std::string_view(error.what()).starts_with(origin), "a refusal names the file");
    return std::nullopt;
  }
}

const std::deque<Contract>& open_contracts() {
  static const std::deque<Contract> contracts = [] {
    std::deque<Contract> all;
    for (const Operator* op : all_operators())
      all.emplace_back(op->name.str() + "(*) with validates");
    return all;
  }();
  return contracts;
}

std::string small_choices(Random& random) {
  std::string bytes(64, '\0');
  for (char& byte : bytes) byte = static_cast<char>(random.below(4));
  return bytes;
}

// A small case of each operator.
std::vector<Case> sample_cases() {
  Random random(1);
  std::vector<Case> cases;
  for (const Contract& contract : open_contracts()) {
    std::optional<Case> c;
    while (!c || c->input_elements() > 40) c = case_from_bytes(contract, small_choices(random));
    cases.push_back(std::move(*c));
  }
  return cases;
}

// What the commands go on to do with a case must be as safe as reading it.
void use(Case c) {
  const Operator* op = find_operator(c.op);
  if (op == nullptr) return;
  attempt("", [&] {
    op->check_form(c);
    return work_of(*op, c, op->infer(c).outputs) <= largest_followed &&
           run_oracle(*op, c).validity().is_defined();
  });
}

Seeds case_seeds() {
  Seeds seeds = {R"({"version": 1, "op": "Abs", "comment": "", "symbols": {"n": 2}, "schedule": 3,
    "variants": {"in_place": true}, "earlier": [{"version": 1, "op": "Abs", "inputs": [null]}],
    "inputs": [{"dtype": "f16", "shape": [2, 3], "strides": [4, 1], "offset": 1, "values": "nan"}],
    "outputs": [{"dtype": "bool", "shape": [2], "values": [true, 0]}]})"};
  std::ranges::transform(sample_cases(), std::back_inserter(seeds), case_text);
  return seeds;
}

bool read_case(std::string_view bytes) {
  const auto c = attempt("case.json", [&] { return parse_case(bytes, "case.json"); });
  if (!c || c->input_elements() > largest_followed) return c.has_value();
  const std::string text = case_text(*c);
  require(case_text(parse_case(text, "")) == text, "a case's text is read as it was written");
  use(*c);
  return true;
}

Seeds findings_seeds() {
  return {R"({"version": 1, "findings": [{"id": "a", "target": "k", "kind": "crash"}]})",
          R"({"version": 1, "runs": [{"id": "r", "shard": 1, "shards": 2, "finished": true}],
    "targets": [{"name": "k", "op": "Abs", "cases": 5, "cpu_seconds": 0.5, "unreached": ["n == 0"],
                 "coverage": [{"seconds": 1, "edges": 2}], "error": "none"}],
    "line_coverage": [{"file": "k.cpp", "lines": 3, "missed": [{"line": 2, "text": "}"}]}],
    "fixed": [{"id": "b", "target": "k", "kind": "hang", "case": "findings/b/case.json"}],
    "findings": [{"id": "a", "target": "k", "kind": "memory", "message": "read", "known": true,
      "site": {"function": "f", "file": "k.cpp", "line": 3, "column": 4}, "status": "regressed",
      "also": [{"kind": "wrong-value"}], "input_names": ["x"], "replays": 3, "failed_replays": 2,
      "region": [[{"trait": "n", "test": "!=", "value": 0, "modulus": 8, "text": "n % 8 != 0"}]],
      "rule_check": {"inside": 10, "failing_inside": 9}, "signature": "Abs(x: f32[n]) -> y"}]})"};
}

bool read_findings(std::string_view bytes) {
  const Path file = scratch() / "findings.json";
  write_file(file, bytes);
  // A finding may name any file as its case.
  const auto results = attempt("/", [&] { return read_findings_file(file); });
  if (!results) return false;
  write_findings_file(scratch(), *results);
  const std::string text = read_file(file);
  write_findings_file(scratch(), read_findings_file(file));
  require(read_file(file) == text, "findings are read as they were written");
  return true;
}

Seeds npy_seeds() {
  Seeds seeds;
  for (int dtype = 0; dtype < dtype_count; ++dtype)
    seeds.push_back(
        npy_bytes(Tensor::zeros(static_cast<DType>(dtype), Shape::filled(dtype % 4, 2))));
  const std::string header = "{'descr': '>i2', 'fortran_order': True, 'shape': (2, 3), }\n";
  seeds.push_back(std::string("\x93NUMPY\2\0", 8) + static_cast<char>(header.size()) +
                  std::string(3, '\0') + header + "abcdefghijkl");
  return seeds;
}

bool read_npy(std::string_view bytes) {
  const auto tensor = attempt("x.npy", [&] { return parse_npy(bytes, "x.npy"); });
  require(!tensor || parse_npy(npy_bytes(*tensor), "") == *tensor,
          "a tensor is read as it was written");
  return tensor.has_value();
}

// An ONNX folder's bytes are these files, with a separator between them.
constexpr std::string_view onnx_separator = "<next>";
Path onnx_part(std::size_t index) {
  return index == 0   ? Path("model.onnx")
         : index == 1 ? onnx_data_set(0) / onnx_tensor_file("output", 0)
                      : onnx_data_set(0) / onnx_tensor_file("input", index - 2);
}

Seeds onnx_seeds() {
  Seeds seeds;
  for (Case& c : sample_cases()) {
    if (!find_operator(c.op)->is_in_onnx) continue;
    OutputFolder folder(scratch() / "seeds" / c.op.str());
    c.outputs = {Tensor::scalar(1)};
    write_onnx_folder(folder, c);
    Seeds parts;
    while (exists(folder.path() / onnx_part(parts.size())))
      parts.push_back(read_file(folder.path() / onnx_part(parts.size())));
    seeds.push_back(join(parts, onnx_separator));
  }
  return seeds;
}

bool read_onnx(std::string_view bytes) {
  const Path folder = scratch() / "onnx";
  remove_all(folder);
  write_file(folder / onnx_part(0), "");
  std::size_t index = 0;
  for (const auto part : std::views::split(bytes, onnx_separator))
    write_file(folder / onnx_part(index++), {part.begin(), part.end()});
  const auto cases = attempt(folder, [&] { return read_onnx_folder(folder); });
  if (!cases || !cases->front().skip_reason.empty()) return false;
  use(cases->front().c);
  return true;
}

Seeds artifact_seeds() {
  Random random(1);
  Seeds seeds;
  for (std::size_t index = 0; index < open_contracts().size(); ++index)
    seeds.push_back(static_cast<char>(index) + small_choices(random));
  return seeds;
}

// A corpus entry has the same form. Here the first byte chooses the target.
bool read_artifact(std::string_view bytes) {
  if (bytes.empty()) return false;
  const Contract& contract =
      open_contracts()[static_cast<std::uint8_t>(bytes[0]) % open_contracts().size()];
  std::optional<Case> c = case_from_bytes(contract, bytes.substr(1));
  require(!c || !find_violation_in_saved(contract, *c),
          "an artifact's case is within its target's signature");
  return c.has_value();
}

Seeds signature_seeds() {
  return {
      "MatMul(a: f16|f32[m, k], b: f16|f32[k, n]) -> c: [m, n] where k % 8 == 0, 0 < m <= 2 * n",
      "Gather(table: f32[n, d], ids: i64[k] in -n..n, axis=0) -> y where n > 0 with validates",
      "ReduceSum(x: f32[m, (n + 1) / 2] strided finite unaligned, axes=[1], keepdims=0|1) -> y",
      "Pad(x: f32[...] in -1.5e3..=inf, pads=*, mode=reflect|'edge') -> y with overread(16)",
      "Conv(x: f32[1, c, len], w: f32[o, c, k], b?: f32[o], strides=[s]) -> y where s > 0 and len >= k",
      "LeakyRelu(x: bf16[n], alpha=0.1f) -> (y) with maybe_in_place(x), approximate",
      "Softmax(* strided) varying threads=1|2 seldom, isa=avx|sse per_process"};
}

bool read_signature(std::string_view bytes) {
  const std::string text(bytes);
  bool is_accepted = false;
  for (const bool has_own_reference : {false, true}) {
    try {
      const Contract contract(text, {.has_own_reference = has_own_reference});
      std::optional<Case> c = case_from_bytes(contract, "\2\3\1\2");
      require(!c || !find_violation(contract, *c), "a generated case is within its signature");
      is_accepted = true;
    } catch (const SignatureError& error) {
      require(error.offset() <= text.size(), "a mistake has a place in the signature");
      require(describe_mistake(error, text, "k.cpp", 1).starts_with("k.cpp:1:"),
              "a refusal names the file");
    }
  }
  return is_accepted;
}

}  // namespace

const Reader artifact_reader{artifact_seeds, read_artifact};
const Reader case_reader{case_seeds, read_case};
const Reader findings_reader{findings_seeds, read_findings};
const Reader npy_reader{npy_seeds, read_npy};
const Reader onnx_reader{onnx_seeds, read_onnx};
const Reader signature_reader{signature_seeds, read_signature};

}  // namespace shapefuzz
