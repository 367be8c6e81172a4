#include "fuzzers/supervisor/crash_report.hpp"

#include <charconv>
#include <sstream>

#include "fuzzers/supervisor/target_kind.hpp"
#include "support/base/error.hpp"

namespace shapefuzz {
namespace {

bool contains_any(std::string_view text, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(
      parts, [&](std::string_view part) { return text.find(part) != std::string_view::npos; });
}

bool is_runtime(std::string_view module) {
  return module.empty() ||
         contains_any(module, {"/shapefuzz-worker", "/libshapefuzz_", "/libc.so", "/libm.so",
                               "/libstdc++.so", "/libc++", "/libgcc_s.so", "/ld-linux", "vdso"});
}

// Whether the file holds inline code from the compiler, the standard library, CUDA, Highway or our
// own headers, and so is not where the kernel's fault lies.
bool is_library_header(std::string_view file) {
  return file.starts_with("/usr/include/") || file.starts_with("/usr/local/include/") ||
         contains_any(file, {"/include/c++/",     "/lib/clang/",
                             "/lib/gcc/",         "/include/shapefuzz/",
                             "/cuda-include/",    "/include/cuda_",
                             "/include/cccl/",    "/include/crt/",
                             "/include/cub/",     "/include/cooperative_groups",
                             "/include/device_",  "/include/sm_",
                             "/include/vector_",  "/include/hwy/",
                             "/include/cuda/",    "/include/curand_",
                             "/include/thrust/",  "/include/ATen/",
                             "/include/c10/",     "/include/torch/",
                             "/include/pybind11/"});
}

std::vector<Frame> frames_at(const WorkerConfig& config, const std::string& module,
                             std::uintptr_t offset) {
  std::vector<Frame> frames = config.symbolizer.frames_at(module, offset);
  for (Frame& frame : frames) frame.file = config.installation.resolve(frame.file);
  return frames;
}

// Returns the frames in the code under test, innermost first, up to where a runtime called that
// code.
std::vector<Frame> own_frames(const WorkerConfig& config, std::span<const CodeAddress> stack) {
  std::vector<Frame> frames;
  for (const CodeAddress& address : stack) {
    if (is_runtime(address.module.data())) {
      if (std::ranges::any_of(frames, &Frame::line)) break;
      continue;
    }
    std::ranges::copy_if(frames_at(config, address.module.data(), address.offset),
                         std::back_inserter(frames),
                         [](const Frame& frame) { return !is_library_header(frame.file); });
  }
  return frames;
}

// Returns the innermost of the frames. With `wants_a_line`, a frame with a source line is
// preferred. That is wrong for a prebuilt library, where only our adapter has lines, and every
// crash would get the same site.
std::optional<Frame> site_in(const std::vector<Frame>& frames, bool wants_a_line) {
  if (frames.empty()) return std::nullopt;
  const auto with_line = std::ranges::find_if(frames, &Frame::line);
  return wants_a_line && with_line != frames.end() ? *with_line : frames.front();
}

// Returns the line that called the site's function, if that is a helper of the kernel's. A test's
// own body does not count, since it calls every kernel.
std::optional<Frame> caller_of(const std::vector<Frame>& frames, const Frame& site) {
  for (const Frame& frame : frames) {
    if (frame.function.starts_with("shapefuzz_kernel_")) break;
    if (frame.line > 0 && frame.function != site.function) return frame;
  }
  return std::nullopt;
}

// How glibc begins the text of an assertion that has failed.
constexpr std::string_view assertion_marker = ": Assertion `";

// Returns the last failed assertion in the output, such as "rank > 0' failed.", or "" if there is
// none.
std::string failed_assertion_in(std::string_view output) {
  const std::size_t at = output.rfind(assertion_marker);
  if (at == std::string_view::npos) return "";
  output.remove_prefix(at + assertion_marker.size());
  return std::string(output.substr(0, output.find('\n')));
}

std::string text_of(const Frame& frame) {
  return frame.line == 0
             ? fmt::format("{} ({})", frame.function, frame.file)
             : fmt::format("{} {}:{}:{}", frame.function, frame.file, frame.line, frame.column);
}

std::string stack_text(const WorkerConfig& config, std::span<const CodeAddress> stack) {
  std::string text;
  int number = 0;
  for (const CodeAddress& address : stack) {
    if (is_runtime(address.module.data())) continue;
    for (const Frame& frame : frames_at(config, address.module.data(), address.offset))
      text += fmt::format("    #{} {}\n", number++, text_of(frame));
  }
  return text;
}

// Adds functions and source lines to the stack frames in a sanitizer's output. Those look like "#0
// 0x7f12 (/path/module.so+0x12ab) (BuildId: ...)".
std::string with_source_lines(const WorkerConfig& config, std::string_view output) {
  std::istringstream lines{std::string(output)};
  std::string text;
  for (std::string line; std::getline(lines, line); text += line + "\n") {
    const std::size_t open = line.find(" (/");
    const std::size_t plus = line.rfind("+0x");
    if (!line.starts_with("    #") || open == std::string::npos || plus == std::string::npos ||
        plus < open)
      continue;
    const std::string module = line.substr(open + 2, plus - open - 2);
    std::uintptr_t offset = 0;
    std::from_chars(&line[plus + 3], line.data() + line.size(), offset, 16);
    if (!is_runtime(module))
      line = line.substr(0, open) + "in " + text_of(frames_at(config, module, offset).front());
  }
  return text;
}

}  // namespace

Failure failure_from_crash(const WorkerConfig& config, const Module& module,
                           const CrashRecord& crash, std::string_view output) {
  const KindTraits traits = module.kind->traits();
  std::vector<CodeAddress> stack(crash.stack.begin(), crash.stack.begin() + crash.depth);
  std::erase_if(stack, [&](const CodeAddress& address) {
    return !traits.has_native_stack &&
           !std::string_view(address.module.data()).ends_with("module.so");
  });
  const bool wants_a_line = traits.is_instrumented || !traits.has_native_stack;
  const std::vector<Frame> frames = own_frames(config, stack);
  Failure failure{.kind = crash.kind,
                  .message = crash.message.data(),
                  .site = site_in(frames, wants_a_line),
                  .crash_type = crash.type,
                  .reason = crash.reason.data(),
                  .access_bytes = crash.access_bytes,
                  .device_check = crash.device_check};
  if (failure.site && crash.check_line > 0 &&
      Path(crash.check_file.data()).filename() == Path(failure.site->file).filename()) {
    failure.site->line = crash.check_line;
    failure.site->column = crash.check_column;
  }
  if (failure.has_source_site()) failure.caller = caller_of(frames, *failure.site);
  if (std::optional<Frame> site = module.kind->site_in(output); site && !failure.has_source_site())
    failure.site = std::move(site);
  if (failure.site) failure.source_line = source_line_at(*failure.site);
  // Without a source line, only the assertion's text tells one abort from another.
  if (const std::string assertion = failed_assertion_in(output);
      !failure.has_source_site() && crash.signal == SIGABRT && !assertion.empty()) {
    failure.message += fmt::format("{}{}", assertion_marker, assertion);
    failure.reason = assertion;
  }
  if (crash.has_other_site)
    failure.other_site = site_in(own_frames(config, std::span(&crash.other_site, 1)), wants_a_line);
  failure.log = fmt::format("{}: {}\n{}\n{}", name_of(failure.kind), failure.message,
                            stack_text(config, stack), with_source_lines(config, output));
  return failure;
}

}  // namespace shapefuzz
