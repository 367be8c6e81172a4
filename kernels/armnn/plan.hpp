// Describes a case as a TFLite model. The adapter runs this description, and reproducers print it.
#pragma once

#include "kernels/armnn/standalone/model.hpp"
#include "kernels/common/adapter.hpp"

namespace kernels::arm_nn {

using lite::Dims;
using shapefuzz::Call;

// Says which input of the case supplies the data for an input of the model.
struct Source {
  int model_input;
  int case_input;
  Dims shape;
  // Axis i of the model's input is axis order[i] of the case's. Empty if the layouts are the same.
  Dims order;
};

struct Plan {
  // Its inputs have no data yet.
  lite::Model model;
  lite::Settings settings;
  std::vector<Source> sources;
  bool gives_nhwc = false;
  // Arm NN has no rank 0: ToTensorInfo, in TfLiteParser.cpp, makes it [1].
  bool gives_scalar = false;
};

inline const Dims to_nhwc = {0, 2, 3, 1};
inline const Dims to_nchw = {0, 3, 1, 2};

// Builds a Plan step by step. A step declines the case if TFLite cannot express it.
class Planner {
 public:
  explicit Planner(Call& of) : call(of) {}

  Planner& op(lite::Symbol code, lite::Symbol table = {}, std::vector<lite::Option> options = {});
  // Adds one of the case's inputs, either fed at run time or as a constant, as the `constants`
  // variant says.
  Planner& operand(int index, const Dims& order = {});
  Planner& operands();
  // The parser reads weights and biases from the file, so they are always constant.
  Planner& weights(int index, const Dims& order = {});
  Planner& parameter(const Dims& shape, Dims values);
  Planner& list(const Dims& values) { return parameter({std::ssize(values)}, values); }
  // These add the outputs and return the finished plan.
  Plan outputs(int count = 1);
  Plan nhwc_output();

  void require(bool holds, const char* limit) {
    if (!holds) call.unsupported(limit);
  }
  void require_rank_up_to(std::int64_t most, const char* limit) {
    require(std::ssize(shape(0)) <= most, limit);
  }
  Dims shape(int input) const { return dims_of(call.input(input)->shape); }
  Dims attribute(const char* name) const { return dims_of(call.attr_list(name)); }
  bool has_input(int index) const {
    return index < call.input_count() && call.input(index) != nullptr;
  }
  bool chose(const char* name, std::string_view word) const { return call.attr_text(name) == word; }
  static Dims dims_of(shapefuzz::Ints values) { return {values.begin(), values.end()}; }

  Call& call;

 private:
  Planner& add(lite::Role role, int index, const Dims& order);

  Plan plan_;
};

using Translation = Plan (*)(Planner&);

// This is MaxNumOfTensorDimensions, from armnn/Types.hpp.
inline constexpr std::int64_t max_rank = 5;
inline constexpr const char* rank_limit = "Arm NN's tensors have at most 5 axes";

Dims permuted(const Dims& shape, const Dims& order);

}  // namespace kernels::arm_nn
