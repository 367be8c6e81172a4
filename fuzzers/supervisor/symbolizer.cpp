#include "fuzzers/supervisor/symbolizer.hpp"

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "support/base/error.hpp"
#include "support/text/json.hpp"

namespace shapefuzz {

std::string Symbolizer::ask(const std::string& line) {
  if (!process_) {
    auto [ours, theirs] = connected_pair();
    process_.emplace(ProcessSetup{
        {find_program_(), "--output-style=JSON", "--functions=short", "--no-debuginfod"},
        {theirs.number(), theirs.number(), -1}});
    channel_ = std::move(ours);
  }
  send(channel_.number(), line.data(), line.size(), MSG_NOSIGNAL);
  std::string answer;
  while (!answer.ends_with('\n')) {
    std::array<char, 4096> chunk{};
    const ssize_t size = TEMP_FAILURE_RETRY(read(channel_.number(), chunk.data(), chunk.size()));
    if (size <= 0) fail("{} has stopped", find_program_().string());
    answer.append(chunk.data(), size);
  }
  return answer;
}

std::vector<Frame> Symbolizer::look_up(const std::string& module, std::uintptr_t offset) {
  // The symbolizer's input cannot escape quotes, so the module is named by its descriptor in /proc.
  auto [opened, is_new] = modules_.try_emplace(module);
  if (is_new) opened->second = Descriptor(open(module.c_str(), O_RDONLY | O_CLOEXEC));
  const Json answer = Json::parse(
      ask(fmt::format("/proc/{}/fd/{} {:#x}\n", getpid(), opened->second.number(), offset)));
  std::vector<Frame> frames;
  for (const Json& symbol : answer.value("Symbol", Json::array())) {
    Frame frame{symbol["FunctionName"],
                Path(symbol["FileName"].get<std::string>()).lexically_normal(), symbol["Line"],
                symbol["Column"]};
    // Template arguments are dropped, so that one fault has the same site in every instantiation.
    if (!frame.function.starts_with("operator"))
      frame.function = frame.function.substr(0, frame.function.find('<'));
    frames.push_back(std::move(frame));
  }
  if (frames.empty()) frames.emplace_back();
  return frames;
}

std::vector<Frame> Symbolizer::frames_at(const std::string& module, std::uintptr_t offset) {
  const std::scoped_lock guard(lock_);
  std::vector<Frame>& frames = known_[{module, offset}];
  if (!frames.empty()) return frames;

  frames = look_up(module, offset);
  // An instruction that the optimiser merged from several lines has no line number. It gets that of
  // the nearest earlier instruction in the same function.
  Frame& innermost = frames.front();
  for (std::uintptr_t back = 4; innermost.line == 0 && !innermost.file.empty() && back <= 256;
       back += 4) {
    for (const Frame& earlier : look_up(module, offset - back)) {
      if (earlier.function == innermost.function) innermost = earlier;
    }
  }
  for (Frame& frame : frames) {
    if (frame.function.empty()) frame.function = fmt::format("+{:#x}", offset);
    if (frame.file.empty()) frame.file = Path(module).filename();
  }
  return frames;
}

}  // namespace shapefuzz
