#include "runs/outputs/finding_writer.hpp"

#include <sys/utsname.h>

#include <fstream>

#include "core/formats/case_file.hpp"
#include "core/formats/npy.hpp"
#include "fuzzers/supervisor/resource_limits.hpp"
#include "oracles/onnx/export.hpp"
#include "reports/formats/pictures.hpp"
#include "support/os/repository.hpp"
#include "support/text/words.hpp"

namespace shapefuzz {
namespace {

std::string cpu_name() {
  std::ifstream file("/proc/cpuinfo");
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with("model name")) return line.substr(line.find(": ") + 2);
  }
  return "unknown";
}

// Describes the machine and the versions, for a finding's report.
Environment environment_of(const Target& target) {
  utsname system{};
  uname(&system);
  Environment environment = {{"shapefuzz", SHAPEFUZZ_VERSION}};
  std::ranges::move(target.kind().describe(target), std::back_inserter(environment));
  if (!current_commit().empty()) environment.emplace_back("Commit", current_commit());
  environment.emplace_back("Machine",
                           fmt::format("{} {}, {}", system.sysname, system.machine, cpu_name()));
  return environment;
}

}  // namespace

FindingWriter::FindingWriter(const WorkerConfig& config, const OutputOptions& options,
                             const Target& target, const Finding& finding)
    : options_(options),
      target_(target),
      finding_(finding),
      folder_(std::filesystem::absolute(Path(options.out) / finding.folder())),
      reproducers_{
          config, target, finding, folder_, {!options.skips_standalone, exports("gtest")}} {}

bool FindingWriter::exports(std::string_view format) const {
  return std::ranges::count(options_.exports, format) > 0;
}

void FindingWriter::write_report() {
  folder_.write("report.md",
                report_markdown(finding_, environment_of(target_), reproducers_.reproductions));
}

void FindingWriter::write_evidence() {
  folder_.write("case.json", case_text(finding_.smallest));
  const Failure& failure = finding_.failure;
  folder_.write("log.txt", failure.log.empty()
                               ? fmt::format("{}: {}\n", name_of(failure.kind), failure.message)
                               : failure.log);
  for (const auto& [name, picture] : {std::pair("shapes.svg", shapes_picture(finding_.shapes)),
                                      std::pair("output.svg", output_picture(finding_))}) {
    if (!picture.empty()) folder_.write(name, picture);
  }
}

void FindingWriter::write_essentials() {
  write_evidence();
  reproducers_.write_replay_script();
  write_report();
}

void FindingWriter::export_tensors() {
  const Case& c = finding_.smallest;
  if (exports("onnx")) {
    if (!target_.contract->op().is_in_onnx) {
      reproducers_.shortfalls.push_back(
          fmt::format("there is no ONNX test case, since {} is not ONNX's", c.op.view()));
    } else {
      write_onnx_folder(folder_, c);
    }
  }
  for (std::size_t position = 0; exports("npy") && position < c.inputs.size(); ++position) {
    if (c.has_input(position))
      folder_.write(fmt::format("input_{}_{}.npy", position, finding_.names.inputs[position]),
                    npy_bytes(c.input(position)));
  }
  for (std::size_t index = 0; exports("npy") && index < c.outputs.size(); ++index)
    folder_.write(fmt::format("expected_{}_{}.npy", index, finding_.names.outputs[index]),
                  npy_bytes(c.outputs[index]));
}

std::vector<std::string> FindingWriter::write_everything() {
  write_evidence();
  if (is_over_resource_limit(finding_.failure)) {
    reproducers_.write_replay_script("A standalone reproducer could take the whole machine. ");
  } else {
    target_.kind().write_reproducers(reproducers_);
  }
  write_report();
  export_tensors();
  if (!folder_.spared().empty())
    reproducers_.shortfalls.push_back(
        "these are not as shapefuzz wrote them, and were left alone: " + join(folder_.spared()));
  return std::move(reproducers_.shortfalls);
}

}  // namespace shapefuzz
