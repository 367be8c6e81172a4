#include "core/finding/results.hpp"

#include <map>

#include "support/base/error.hpp"

namespace shapefuzz {

void add_line_coverage(std::vector<FileCoverage>& files, const FileCoverage& file) {
  const auto merged = std::ranges::find(files, file.file, &FileCoverage::file);
  if (merged == files.end()) return files.push_back(file);
  std::erase_if(merged->missed, [&](const FileCoverage::Line& line) {
    return std::ranges::count(file.missed, line.number, &FileCoverage::Line::number) == 0;
  });
}

std::vector<std::string> RunResults::losses() const {
  enum class State : std::uint8_t { lost, cut_short, finished };
  // The states are grouped by the number of shards, since runs that were split differently may be
  // merged. A shard that was run more than once has the state of its best attempt.
  std::map<int64_t, std::vector<State>> states;
  for (const RunRecord& run : runs) {
    State& state = states.try_emplace(run.shards, run.shards, State::lost).first->second[run.shard];
    state = std::max(state, run.is_finished ? State::finished : State::cut_short);
  }
  std::vector<std::string> sentences;
  for (const auto& [count, shards] : states) {
    for (int64_t shard = 0; shard < count; ++shard) {
      if (shards[shard] == State::finished) continue;
      sentences.push_back(
          (count == 1 ? "the run" : fmt::format("shard {}/{}", shard, count)) +
          (shards[shard] == State::lost ? " is lost: it left no results" : " did not finish"));
    }
  }
  return sentences;
}

}  // namespace shapefuzz
