// Implements the CUDA runtime API's capture of streams into graphs, and their replay. Graphs that
// are built node by node are not simulated.

#include <cuda_runtime_api.h>

#include <utility>

#include "cudasim/runtime/api/errors.hpp"
#include "cudasim/runtime/streams/streams.hpp"

using namespace shapefuzz::cudasim;

namespace {

// An executable graph is just a copy, so both kinds of handle are numbered as one.
[[clang::no_destroy]] Map<const void*, Graph> graphs;

template <class Handle>
cudaError_t keep(Graph graph, Handle* handle) {
  *handle = reinterpret_cast<Handle>(new_handle<cudaGraph_t>());
  graphs[*handle] = std::move(graph);
  return cudaSuccess;
}

Graph& graph_of(const void* handle) {
  const auto found = graphs.find(handle);
  if (found != graphs.end()) return found->second;
  report(Kind::launch, Text("used a graph that was destroyed, or never created"));
}

cudaError_t destroy_graph(const void* handle) {
  graph_of(handle);
  graphs.erase(handle);
  return cudaSuccess;
}

}  // namespace

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  const ApiCall call;
  Stream::of(stream).begin_capture(stream, mode);
  return cudaSuccess;
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  const ApiCall call;
  return keep(Stream::of(stream).end_capture(stream), graph);
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  const ApiCall call;
  *status = Stream::of(stream).is_captured() ? cudaStreamCaptureStatusActive
                                             : cudaStreamCaptureStatusNone;
  return cudaSuccess;
}

#if CUDART_VERSION >= 13000
cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus* status,
                                     unsigned long long* id, cudaGraph_t* graph,
                                     const cudaGraphNode_t** nodes,
                                     const cudaGraphEdgeData** /*edges*/, std::size_t* /*count*/) {
  const ApiCall call;
  if (const auto capture = Stream::of(stream).capture()) {
    if (graph != nullptr || nodes != nullptr) report_missing("the nodes of a graph");
    if (id != nullptr) *id = capture->id;
  }
  return cudaStreamIsCapturing(stream, status);
}
#endif

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode) {
  std::swap(*mode, thread_capture_mode);
  return cudaSuccess;
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph,
                                 unsigned long long /*flags*/) {
  return keep(graph_of(graph), executable);
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* executable, cudaGraph_t graph,
                                          unsigned long long flags) {
  return cudaGraphInstantiate(executable, graph, flags);
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo* result) {
  *result = {};
  if (graph_of(executable).nodes.size() != graph_of(graph).nodes.size()) {
    result->result = cudaGraphExecUpdateErrorTopologyChanged;
    return fail(cudaErrorGraphExecUpdateFailure);
  }
  graph_of(executable) = graph_of(graph);
  return cudaSuccess;
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, std::size_t* count) {
  if (nodes != nullptr) report_missing("the nodes of a graph");
  *count = graph_of(graph).nodes.size();
  return cudaSuccess;
}

cudaError_t cudaGraphUpload(cudaGraphExec_t executable, cudaStream_t /*stream*/) {
  graph_of(executable);
  return cudaSuccess;
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream) {
  const ApiCall call;
  Stream::of(stream).run(graph_of(executable));
  return cudaSuccess;
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) { return destroy_graph(graph); }
cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) { return destroy_graph(executable); }
