#include "kernels/onnxruntime/backend.hpp"

#include <cstring>
#include <vector>

#include "kernels/onnxruntime/model.hpp"
#include "kernels/onnxruntime/sessions.hpp"

namespace kernels::onnxruntime {
namespace {

using shapefuzz::Call;
using shapefuzz::TensorView;

std::size_t bytes_of(const TensorView& tensor) { return tensor.elements * size_of(tensor.dtype); }

Ort::Value borrow(const TensorView& tensor) {
  static const auto host = Ort::MemoryInfo::CreateCpu(OrtDeviceAllocator, OrtMemTypeDefault);
  return Ort::Value::CreateTensor(host, tensor.data, bytes_of(tensor), tensor.shape.data(),
                                  tensor.shape.size(), element_type(tensor.dtype));
}

class NamedValues {
 public:
  void add(std::string name, Ort::Value value) {
    names_.push_back(std::move(name));
    values_.push_back(std::move(value));
  }

  std::vector<Ort::Value>& values() { return values_; }
  std::vector<const char*> names() const {
    std::vector<const char*> pointers;
    pointers.reserve(names_.size());
    for (const std::string& name : names_) pointers.push_back(name.c_str());
    return pointers;
  }

 private:
  std::vector<std::string> names_;
  std::vector<Ort::Value> values_;
};

enum class Outputs : std::uint8_t { guarded, allocated_by_library };

std::vector<Ort::Value> run_session(Ort::Session& session, Call& call, Outputs placement) {
  NamedValues inputs;
  for (int index = 0; index < call.input_count(); ++index) {
    if (call.input(index) != nullptr) inputs.add(input_name(index), borrow(*call.input(index)));
  }
  NamedValues outputs;
  for (int index = 0; index < call.output_count(); ++index) {
    outputs.add(output_name(index),
                placement == Outputs::guarded ? borrow(call.output(index)) : Ort::Value(nullptr));
  }
  session.Run(Ort::RunOptions(nullptr), inputs.names().data(), inputs.values().data(),
              inputs.values().size(), outputs.names().data(), outputs.values().data(),
              outputs.values().size());
  return std::move(outputs.values());
}

bool runs_into_guarded_outputs(Ort::Session& session, Call& call) {
  try {
    run_session(session, call, Outputs::guarded);
    return true;
  } catch (const Ort::Exception&) {
    return false;
  }
}

void hand_over(const std::vector<Ort::Value>& outputs, Call& call) {
  for (int index = 0; index < call.output_count(); ++index) {
    const Ort::Value& theirs = outputs[index];
    call.set_output_shape(index, theirs.GetTensorTypeAndShapeInfo().GetShape());
    const TensorView& ours = call.output(index);
    if (ours.elements > 0 && bytes_of(ours) == theirs.GetTensorSizeInBytes()) {
      std::memcpy(ours.data, theirs.GetTensorRawData(), bytes_of(ours));
    }
  }
}

// The scatters and Attention say so only when they run, and with no code of their own.
bool lacks_a_type(std::string_view message) {
  return message.find("data type is not supported") != std::string_view::npos ||
         message.find("Fp16 is not supported") != std::string_view::npos;
}

class OnnxRuntime final : public shapefuzz::Backend {
 public:
  void run(Call& call) override {
    static Sessions sessions;
    Ort::Session& session = sessions.for_case(call);
    if (call.has_output_shapes() && runs_into_guarded_outputs(session, call)) return;
    // The library also fails if it wants another shape than our buffer has. Letting it allocate
    // tells that from a refusal.
    try {
      hand_over(run_session(session, call, Outputs::allocated_by_library), call);
    } catch (const Ort::Exception& error) {
      if (lacks_a_type(error.what())) call.unsupported(error.what());
      call.reject(error.what());
    }
  }
};

}  // namespace

shapefuzz::Backend& backend() {
  static OnnxRuntime instance;
  return instance;
}

}  // namespace kernels::onnxruntime
