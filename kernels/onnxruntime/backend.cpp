#include "kernels/onnxruntime/backend.hpp"

#include <algorithm>

#include "kernels/onnxruntime/messages.hpp"
#include "kernels/onnxruntime/model.hpp"
#include "kernels/onnxruntime/opsets.hpp"
#include "kernels/onnxruntime/python.hpp"

namespace kernels::onnxruntime {
namespace {

using shapefuzz::Call;

Sessions& sessions_for(Call& call) {
  static Sessions sessions(call.attr<int>("threads"));
  return sessions;
}

[[noreturn]] void leave(Call& call, OrtErrorCode code, const std::string& message) {
  // This code means that the library has no kernel for these types.
  if (code == ORT_NOT_IMPLEMENTED || lacks_a_type(message))
    call.unsupported(gist_of(message).c_str());
  call.reject(gist_of(message).c_str());
}

std::shared_ptr<Ort::Session> session_for(Call& call, const Node& node) {
  const Loaded loaded = sessions_for(call).for_node(node);
  if (!loaded.session) leave(call, loaded.code, loaded.message);
  return loaded.session;
}

std::vector<const char*> pointers_to(const std::vector<std::string>& names) {
  std::vector<const char*> pointers(names.size());
  std::ranges::transform(names, pointers.begin(), &std::string::c_str);
  return pointers;
}

enum class Outputs : std::uint8_t { ours, allocated_by_library };

std::vector<Ort::Value> run_session(Ort::Session& session, const Node& node, Call& call,
                                    Outputs placement) {
  std::vector<std::string> input_names;
  std::vector<Ort::Value> inputs;
  for (int index = 0; index < node.inputs.size(); ++index) {
    if (!node.is_fed(index)) continue;
    input_names.push_back(input_name(index));
    inputs.push_back(borrow(*node.inputs[index]));
  }
  std::vector<std::string> output_names;
  std::vector<Ort::Value> outputs;
  for (int index = 0; index < call.output_count(); ++index) {
    output_names.push_back(output_name(index));
    outputs.push_back(placement == Outputs::ours ? borrow(call.output(index))
                                                 : Ort::Value(nullptr));
  }
  session.Run(Ort::RunOptions(nullptr), pointers_to(input_names).data(), inputs.data(),
              inputs.size(), pointers_to(output_names).data(), outputs.data(), outputs.size());
  return outputs;
}

bool runs_into_our_outputs(Ort::Session& session, const Node& node, Call& call) {
  try {
    run_session(session, node, call, Outputs::ours);
    return true;
  } catch (const Ort::Exception&) {
    return false;
  }
}

// Returns whether ONNX's schema refuses the node. It loads the model with no constants and no
// optimisation, so that a fault in an optimiser cannot affect the answer.
bool is_outside_schema(Call& call, const Node& node) {
  const Loaded loaded = sessions_for(call).for_node(
      {node.op, node.opset, node.inputs, node.attributes, node.outputs});
  return loaded.code == ORT_INVALID_GRAPH || loaded.message.starts_with("Type Error");
}

Node for_inference(Node node) {
  // Parameters such as `axes` must be constants for shape inference to see their values.
  node.first_constant = 1;
  node.optimization = "none";
  return node;
}

}  // namespace

Node OperatorBackend::node_for(Call& call) const {
  Node node = node_of(call);
  if (node.opset >= current_opset_) return node;
  if (!call.has_output_shapes()) call.unsupported("an older opset may allow these shapes");
  const std::optional<Node> older = in_older_terms(std::move(node));
  if (!older)
    call.unsupported("the case's opset has no such attributes, or gives them another meaning");
  if (is_outside_schema(call, *older))
    call.unsupported("the case's opset has no such types or inputs");
  return *older;
}

const char* OperatorBackend::version() {
  static const std::string text = "ONNX Runtime " + Ort::GetVersionString();
  return text.c_str();
}

void OperatorBackend::run(Call& call) {
  const Node node = node_for(call);
  const std::shared_ptr<Ort::Session> session = session_for(call, node);
  // Try our guarded outputs first. If that fails, the library may have refused the case or may just
  // want another shape, and running again with its own outputs tells which. If every input is a
  // constant, the result may be folded, and is then returned only in the library's memory.
  if (call.has_output_shapes() && node.first_constant > 0 &&
      runs_into_our_outputs(*session, node, call))
    return;
  try {
    const std::vector<Ort::Value> outputs =
        run_session(*session, node, call, Outputs::allocated_by_library);
    for (int index = 0; index < call.output_count(); ++index) {
      const Ort::Value& theirs = outputs[index];
      hand_over(call, index, theirs.GetTensorTypeAndShapeInfo().GetShape(),
                theirs.GetTensorRawData(), theirs.GetTensorSizeInBytes());
    }
  } catch (const Ort::Exception& error) {
    leave(call, error.GetOrtErrorCode(), error.what());
  }
}

void OperatorBackend::infer_shapes(Call& call) {
  // Inference needs a session of its own, which is slow, so only cases with this variant get it.
  if (call.attr_text("shapes") != "declared") return;
  // If the model is refused, `run` will report it.
  const std::shared_ptr<Ort::Session> session =
      sessions_for(call).for_node(for_inference(node_for(call))).session;
  for (int index = 0; session && index < call.output_count(); ++index) {
    const Ort::TypeInfo type = session->GetOutputTypeInfo(index);
    const DimList shape = type.GetTensorTypeAndShapeInfo().GetShape();
    if (type.GetTensorTypeAndShapeInfo().HasShape() && std::ranges::count(shape, -1) == 0)
      call.set_output_shape(index, shape);
  }
}

void OperatorBackend::write_call(Call& call, shapefuzz::NativeCall& source) {
  source = python_run(node_for(call), call.attr<int>("threads"));
}

void OperatorBackend::write_inference(Call& call, shapefuzz::NativeCall& source) {
  source = python_inference(for_inference(node_for(call)));
}

void warm_up() {
  const shapefuzz::TensorView input;
  Sessions(1).for_node({.op = "Abs", .inputs = {&input}, .outputs = {input.dtype}});
}

}  // namespace kernels::onnxruntime
