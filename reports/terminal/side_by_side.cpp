#include "reports/terminal/side_by_side.hpp"

#include "support/base/error.hpp"
#include "support/text/words.hpp"

namespace shapefuzz {
namespace {

constexpr int64_t max_columns = 6;

const Tensor* output_of(const Reply& reply, std::size_t index) {
  return index < reply.outputs.size() ? &reply.outputs[index] : nullptr;
}

// How far the furthest reply is from the oracle, for its size. A NaN on one side is furthest of
// all.
double disagreement(const std::vector<Reply>& replies, std::size_t index, int64_t position) {
  const Tensor& right = replies.front().outputs[index];
  double furthest = 0;
  for (const Reply& reply : replies) {
    const Tensor* output = output_of(reply, index);
    if (output == nullptr ||
        std::memcmp(output->element(position), right.element(position), size_of(right.dtype)) == 0)
      continue;
    const double a = output->real(position);
    const double b = right.real(position);
    const double distance = std::fabs(a - b) / std::fmax(std::fabs(b), 1);
    // Integers can differ by less than a double shows.
    if (!std::isnan(a) || !std::isnan(b))
      furthest = std::isnan(distance) ? INFINITY : std::max({furthest, distance, 1e-300});
  }
  return furthest;
}

std::vector<int64_t> positions_to_show(const std::vector<Reply>& replies, std::size_t index) {
  std::vector<std::pair<double, int64_t>> ranked;
  const int64_t size = replies.front().outputs[index].size();
  ranked.reserve(size);
  for (int64_t position = 0; position < size; ++position)
    ranked.emplace_back(-disagreement(replies, index, position), position);
  std::vector<int64_t> positions(std::min(std::ssize(ranked), max_columns));
  std::ranges::partial_sort(ranked, ranked.begin() + std::ssize(positions));
  for (std::size_t column = 0; column < positions.size(); ++column)
    positions[column] = ranked[column].second;
  std::ranges::sort(positions);
  return positions;
}

std::string aligned(const std::vector<std::vector<std::string>>& columns) {
  std::vector<std::string> lines(columns.front().size());
  for (const std::vector<std::string>& column : columns) {
    const std::size_t width = std::ranges::max(column, {}, &std::string::size).size();
    for (std::size_t row = 0; row < lines.size(); ++row)
      lines[row] += fmt::format("  {:<{}}", column[row], width);
  }
  for (std::string& line : lines) line.erase(line.find_last_not_of(' ') + 1);
  return join(lines, "\n") + "\n";
}

}  // namespace

std::string side_by_side(const std::vector<Reply>& replies,
                         const std::vector<std::string>& output_names) {
  std::vector<std::vector<std::string>> columns;
  const auto add_column = [&](std::string heading, const auto& cell_of) {
    columns.push_back({std::move(heading)});
    for (const Reply& reply : replies) columns.back().push_back(cell_of(reply));
  };
  add_column("", [](const Reply& reply) { return printable(reply.speaker); });
  add_column("", [](const Reply& reply) { return printable(reply.verdict); });
  for (std::size_t index = 0; index < replies.front().outputs.size(); ++index) {
    const Tensor& right = replies.front().outputs[index];
    add_column(output_names[index], [&](const Reply& reply) {
      return output_of(reply, index) != nullptr ? to_text(right) : "-";
    });
    for (const int64_t position : positions_to_show(replies, index)) {
      add_column(to_text(index_at(position, right.shape)), [&](const Reply& reply) {
        const Tensor* output = output_of(reply, index);
        return output != nullptr ? output->element_text(position) : "-";
      });
    }
  }
  return aligned(columns);
}

}  // namespace shapefuzz
