#include "cudasim/runtime/streams/streams.hpp"

#include <algorithm>
#include <array>

namespace shapefuzz::cudasim {
namespace {

[[clang::no_destroy]] Stream legacy_stream(Stream::Type::legacy);
[[clang::no_destroy]] Stream per_thread_stream(Stream::Type::per_thread);
[[clang::no_destroy]] Map<cudaStream_t, Stream> created_streams;
[[clang::no_destroy]] Vector<std::shared_ptr<Capture>> captures;
// The tasks of all streams that the legacy default stream waits for, even of destroyed ones.
TaskSet blocking_tasks;

[[noreturn]] void report_misuse(const char* what) {
  report(Kind::launch, Text("%s %s", ApiCall::current().name, what), ApiCall::current().site);
}

}  // namespace

Stream& Stream::of(cudaStream_t handle) {
  if (handle == cudaStreamPerThread || (handle == nullptr && ApiCall::has_per_thread_default)) {
    timeline.expect_streams();
    return per_thread_stream;
  }
  if (handle == nullptr || handle == cudaStreamLegacy) return legacy_stream;
  const auto found = created_streams.find(handle);
  if (found == created_streams.end())
    report_misuse("used a stream that was destroyed, or never created");
  return found->second;
}

cudaStream_t Stream::create(Type type) {
  timeline.expect_streams();
  return created_streams.emplace(new_handle<cudaStream_t>(), type).first->first;
}

void Stream::destroy(cudaStream_t handle) {
  of(handle);
  created_streams.erase(handle);
}

TaskSet Stream::tasks_so_far() {
  if (blocks()) end_.tasks |= legacy_stream.end_.tasks;
  if (type_ != Type::legacy) return end_.tasks;
  const auto is_blocking_capture = [](const auto& entry) {
    return entry.second.blocks() && entry.second.is_captured();
  };
  if (!captures.empty() && (per_thread_stream.is_captured() ||
                            std::ranges::any_of(created_streams, is_blocking_capture)))
    report_misuse(
        "used the default stream while a stream that it would wait for is being captured");
  return end_.tasks |= blocking_tasks;
}

void Stream::advance_to(const TaskSet& tasks) {
  end_.tasks |= tasks;
  if (blocks()) blocking_tasks |= tasks;
}

void Stream::begin_task() {
  constexpr std::array places = {"the default stream", "the per-thread default stream",
                                 "a created stream", "a non-blocking stream"};
  TaskLabel label = ApiCall::current();
  label.place = places[static_cast<int>(type_)];
  timeline.begin(label, tasks_so_far());
}

void Stream::end_task() { advance_to(timeline.end()); }

void Stream::add_node(const TaskLabel& label, Work work) {
  Vector<Graph::Node>& nodes = capture()->graph.nodes;
  nodes.push_back({{label.name, "a graph", label.site}, std::move(work), std::move(end_.nodes)});
  end_.nodes = {static_cast<std::uint32_t>(nodes.size() - 1)};
}

void Stream::run(const Graph& graph) {
  if (is_captured()) {
    for (const Graph::Node& node : graph.nodes) add_node(node.label, node.work);
    return;
  }
  const TaskSet before = tasks_so_far();
  Vector<TaskSet> done;
  for (const Graph::Node& node : graph.nodes) {
    TaskSet after = before;
    for (const std::uint32_t earlier : node.after) after |= done[earlier];
    timeline.begin(node.label, after);
    node.work();
    advance_to(done.emplace_back(timeline.end()));
  }
}

StreamPoint Stream::end() { return is_captured() ? end_ : StreamPoint{.tasks = tasks_so_far()}; }

// A stream that waits for a captured event joins that capture.
void Stream::wait_for(const StreamPoint& point) {
  if (point.capture.expired()) {
    if (!is_captured()) advance_to(tasks_so_far() |= point.tasks);
    return;
  }
  if (type_ == Type::legacy) report_misuse("made the default stream wait for a captured event");
  if (!is_captured()) {
    end_.capture = point.capture;
    end_.nodes.clear();
  }
  if (capture() != point.capture.lock()) report_misuse("joined two captures");
  end_.nodes.insert(point.nodes.begin(), point.nodes.end());
}

void Stream::synchronize() {
  if (is_captured()) report_misuse("waits for a stream that is being captured");
  timeline.host_waits_for(tasks_so_far());
}

void Stream::begin_capture(cudaStream_t handle, cudaStreamCaptureMode mode) {
  static std::uint64_t ids = 0;
  if (type_ == Type::legacy) report_misuse("cannot capture the legacy default stream");
  if (is_captured()) report_misuse("was given a stream that is being captured already");
  end_.capture = captures.emplace_back(
      std::allocate_shared<Capture>(Uncounted<Capture>(), Capture{{}, handle, mode, ++ids}));
  end_.nodes.clear();
}

Graph Stream::end_capture(cudaStream_t handle) {
  const std::shared_ptr<Capture> ended = capture();
  if (!ended || ended->origin != handle)
    report_misuse("was given a stream in which no capture began");
  Nodes joined = end_.nodes;
  for (std::uint32_t index = ended->graph.nodes.size(); index-- > 0;) {
    const Graph::Node& node = ended->graph.nodes[index];
    if (!joined.contains(index)) {
      report(Kind::launch,
             Text("a capture ended, and its stream has not waited for %s in another stream of it",
                  node.label.name),
             ApiCall::current().site, node.label.site);
    }
    joined.insert(node.after.begin(), node.after.end());
  }
  std::erase(captures, ended);
  return std::move(ended->graph);
}

void synchronize_device() {
  if (!captures.empty()) report_misuse("waits for the device while a stream is being captured");
  timeline.host_waits_for_all();
}

void check_unsafe_call() {
  const auto forbids = [](const auto& capture) {
    return capture->mode != cudaStreamCaptureModeRelaxed;
  };
  if (thread_capture_mode != cudaStreamCaptureModeRelaxed && std::ranges::any_of(captures, forbids))
    report_misuse(
        "is not allowed while a stream is being captured, since the graph would not repeat it");
}

void forget_captures() { captures.clear(); }

}  // namespace shapefuzz::cudasim
