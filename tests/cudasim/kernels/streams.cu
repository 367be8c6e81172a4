// The order of the host's tasks: streams, events, pinned memory and graphs.

#include "scenario.cuh"

namespace {

__global__ void add_one(int* y, std::size_t stride = 1) { y[threadIdx.x * stride] += 1; }

struct OwnStream {
  explicit OwnStream(unsigned flags = cudaStreamNonBlocking) {
    cudaStreamCreateWithFlags(&stream, flags);
  }
  OwnStream(const OwnStream&) = delete;
  ~OwnStream() { cudaStreamDestroy(stream); }
  operator cudaStream_t() const { return stream; }

  cudaStream_t stream = nullptr;
};

void make_wait(cudaStream_t later, cudaStream_t earlier) {
  cudaEvent_t event;
  cudaEventCreate(&event);
  cudaEventRecord(event, earlier);
  cudaStreamWaitEvent(later, event);
  cudaEventDestroy(event);
}

// Adds in one stream and then in another, with `between` in between.
int added_twice(cudaStream_t first, cudaStream_t second, auto between) {
  int* y = zeros<int>("y", 1);
  add_one<<<1, 1, 0, first>>>(y);
  between();
  add_one<<<1, 1, 0, second>>>(y);
  cudaDeviceSynchronize();
  return fetch(y);
}
constexpr auto nothing = [] {};

enum class Block : unsigned char { right, used_too_soon, freed_too_soon };

void use_a_block_elsewhere(Block form) {
  const OwnStream owner, user;
  int* block = nullptr;
  cudaMallocAsync(&block, 4, owner);
  if (form != Block::used_too_soon) make_wait(user, owner);
  cudaMemsetAsync(block, 0, 4, user);
  if (form != Block::freed_too_soon) make_wait(owner, user);
  cudaFreeAsync(block, owner);
}

enum class Pinned : unsigned char { right, reads_too_soon, writes_too_soon };

int round_trip(Pinned form) {
  const OwnStream stream;
  int *source = nullptr, *result = nullptr;
  int* y = output<int>("y", 1);
  cudaMallocHost(&source, 4);
  cudaMallocHost(&result, 4);
  *source = 5;
  cudaMemcpyAsync(y, source, 4, cudaMemcpyHostToDevice, stream);
  if (form == Pinned::writes_too_soon) *source = 6;
  cudaMemcpyAsync(result, y, 4, cudaMemcpyDeviceToHost, stream);
  if (form != Pinned::reads_too_soon) cudaStreamSynchronize(stream);
  const int value = *result + *source;
  cudaFreeHost(source);
  cudaFreeHost(result);
  return value;
}

int through_managed_memory(bool waits) {
  int* number = nullptr;
  cudaMallocManaged(&number, 4);
  *number = 1;
  add_one<<<1, 1>>>(number);
  if (waits) cudaDeviceSynchronize();
  const int value = *number;
  cudaFree(number);
  return value;
}

enum class Branches : unsigned char { right, overlap, unjoined, allocates };

// Captures two branches, and replays them twice.
int replayed(Branches form) {
  const OwnStream main, side;
  int* y = zeros<int>("y", 2);
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  cudaStreamBeginCapture(main, cudaStreamCaptureModeGlobal);
  add_one<<<1, 2, 0, main>>>(y);
  make_wait(side, main);
  add_one<<<1, 1, 0, main>>>(y);
  add_one<<<1, 1, 0, side>>>(form == Branches::overlap ? y : y + 1);
  if (form == Branches::allocates) cudaMalloc(&y, 8);
  if (form != Branches::unjoined) make_wait(main, side);
  int* sum = nullptr;
  cudaMallocAsync(&sum, 4, main);
  cudaMemcpyAsync(sum, y + 1, 4, cudaMemcpyDeviceToDevice, main);
  add_one<<<1, 1, 0, main>>>(sum);
  cudaMemcpyAsync(y + 1, sum, 4, cudaMemcpyDeviceToDevice, main);
  cudaFreeAsync(sum, main);
  cudaStreamEndCapture(main, &graph);
  CHECK(fetch(y) == 0);
  cudaGraphInstantiate(&executable, graph);
  cudaGraphDestroy(graph);
  for (int replay = 0; replay < 2; ++replay) cudaGraphLaunch(executable, side);
  cudaStreamSynchronize(side);
  cudaGraphExecDestroy(executable);
  return 10 * fetch(y, 0) + fetch(y, 1);
}

}  // namespace

CORRECT(streams_in_order) {
  const OwnStream first, second, blocking(cudaStreamDefault);
  CHECK(added_twice(first, first, nothing) == 2);
  CHECK(added_twice(first, second, [&] { make_wait(second, first); }) == 2);
  CHECK(added_twice(first, second, [&] { cudaStreamSynchronize(first); }) == 2);
  CHECK(added_twice(blocking, nullptr, nothing) == 2 &&
        added_twice(nullptr, blocking, nothing) == 2);
  CHECK(added_twice(cudaStreamPerThread, nullptr, nothing) == 2);
  CHECK(added_twice(blocking, cudaStreamPerThread,
                    [] { make_wait(cudaStreamPerThread, nullptr); }) == 2);
}

STOPS(
    streams_without_an_event,
    "race: a kernel in a non-blocking stream wrote byte 0 of y, which a kernel in another wrote.*at .*add_one.*other .*add_one") {
  added_twice(OwnStream(), OwnStream(), nothing);
}
STOPS(wait_in_the_wrong_direction, "race: a kernel") {
  const OwnStream first, second;
  added_twice(first, second, [&] { make_wait(first, second); });
}
STOPS(default_stream_after_a_non_blocking_one, "race: a kernel in the default stream") {
  added_twice(OwnStream(), nullptr, nothing);
}
STOPS(per_thread_stream_after_a_blocking_one, "race: a kernel in the per-thread default stream") {
  added_twice(OwnStream(cudaStreamDefault), cudaStreamPerThread, nothing);
}

STOPS(event_recorded_too_early, "race: a kernel") {
  const OwnStream first, second;
  cudaEvent_t event;
  cudaEventCreate(&event);
  cudaEventRecord(event, first);
  added_twice(first, second, [&] { cudaStreamWaitEvent(second, event); });
}

STOPS(fill_that_the_host_does_not_wait_for,
      "race: .*which cudaMemset in the default stream.*other cudaMemset") {
  int* y = output<int>("y", 1);
  cudaMemset(y, 0, 4);
  add_one<<<1, 1, 0, OwnStream()>>>(y);
}

CORRECT(streams_on_interleaved_elements) {
  const OwnStream even, odd;
  int* y = zeros<int>("y", 64);
  add_one<<<1, 32, 0, even>>>(y, 2);
  add_one<<<1, 32, 0, odd>>>(y + 1, 2);
  cudaDeviceSynchronize();
  CHECK(holds(y, 64, [](int /*index*/) { return 1; }));
}

CORRECT(more_tasks_than_are_remembered) {
  const OwnStream first, second;
  int* y = zeros<int>("y", 1);
  for (int task = 0; task < 600; ++task) {
    add_one<<<1, 1, 0, task % 2 == 0 ? first.stream : second.stream>>>(y);
    task % 2 == 0 ? make_wait(second, first) : make_wait(first, second);
  }
  cudaStreamSynchronize(second);
  CHECK(fetch(y) == 600);
}

STOPS(race_with_a_large_launch, "race: cudaMemcpy in the default stream read byte 0 of y") {
  const OwnStream stream;
  int* y = output<int>("y", 1 << 17);
  run_body<<<512, 256, 0, stream>>>([=] __device__() { y[global_index()] = 1; });
  fetch(y);
}

CORRECT(stream_ordered_block) { use_a_block_elsewhere(Block::right); }
STOPS(block_used_before_its_allocation, "race: cudaMemsetAsync .*which cudaMallocAsync") {
  use_a_block_elsewhere(Block::used_too_soon);
}
STOPS(block_freed_while_in_use, "race: cudaFreeAsync .*which cudaMemsetAsync") {
  use_a_block_elsewhere(Block::freed_too_soon);
}

CORRECT(pinned_memory_after_a_wait) { CHECK(round_trip(Pinned::right) == 10); }
STOPS(
    pinned_result_read_too_soon,
    "race: the host read a pinned host block.*at const int value.*other cudaMemcpyAsync\\(result") {
  round_trip(Pinned::reads_too_soon);
}
STOPS(pinned_source_reused_too_soon,
      "race: the host wrote to a pinned host block.*other cudaMemcpyAsync\\(y") {
  round_trip(Pinned::writes_too_soon);
}

CORRECT(managed_memory_after_a_wait) { CHECK(through_managed_memory(true) == 2); }
STOPS(managed_memory_read_too_soon, "race: the host read .*which a kernel may still be writing") {
  through_managed_memory(false);
}

CORRECT(host_function_reads_its_streams_result) {
  const OwnStream stream;
  int* number = nullptr;
  cudaMallocHost(&number, 4);
  cudaMemcpyAsync(number, counting<int>("x", 1), 4, cudaMemcpyDeviceToHost, stream);
  cudaLaunchHostFunc(stream, [](void* own) { *static_cast<int*>(own) += 4; }, number);
  cudaStreamSynchronize(stream);
  CHECK(*number == 5);
  cudaFreeHost(number);
}

CORRECT(graph_with_two_branches) { CHECK(replayed(Branches::right) == 46); }
STOPS(branches_of_a_graph_overlap, "race: a kernel in a graph .* in another branch") {
  replayed(Branches::overlap);
}
STOPS(branch_never_joined, "launch: a capture ended.*other add_one<<<1, 1, 0, side") {
  replayed(Branches::unjoined);
}
STOPS(allocation_during_a_capture, "launch: cudaMalloc is not allowed") {
  replayed(Branches::allocates);
}
