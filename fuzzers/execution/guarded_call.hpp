// The Call that kernels get. One serves a target for the life of the process, a case at a time.
#pragma once

#include <deque>
#include <string>

#include "core/finding/finding.hpp"
#include "fuzzers/execution/placed_tensor.hpp"
#include "fuzzers/execution/registry.hpp"
#include "oracles/framework/oracle.hpp"

namespace shapefuzz {

class GuardedCall;

// Told when the code under test is running, and of what a Device sees.
class CallObserver : public DeviceMonitor {
 public:
  virtual void entering(GuardedCall& call) = 0;
  virtual void leaving() = 0;
  // Whether a reference of the user's own is at work.
  virtual void consulting(bool is_in_reference) = 0;

 protected:
  ~CallObserver() = default;
};

struct CallEnding {
  enum class How : std::uint8_t { returned, rejected, declined, failed };

  How how = How::returned;
  FailureKind kind = FailureKind::crash;  // If it failed.
  std::string message;
};

class GuardedCall final : public Call {
 public:
  GuardedCall(const Contract& contract, CallObserver& watch, Fit fit = Fit::aligned)
      : contract_(contract), observer_(watch), fit_(fit) {}

  // Each lays the case out afresh. An exception that is not a refusal is left to go on.
  CallEnding run(const RegisteredTarget& target, const Case& c, const OracleResult& answer,
                 std::uint16_t poison);
  CallEnding infer_shapes(const RegisteredTarget& target, const Case& c,
                          const OracleResult& answer);
  NativeCalls write_native(const RegisteredTarget& target, const Case& c,
                           const OracleResult& answer);
  // After a run that returned.
  Buffer<Tensor> read_outputs() const;
  // Whether an access just past some tensor would have missed the guard page.
  bool has_slack() const;

  // For an operator whose cost is known only by measuring it.
  void set_measured_work(int64_t work) { measured_work_ = work; }

  // For crash handlers.
  int64_t work() const { return work_; }
  bool has_returned() const { return ending_.how == CallEnding::How::returned; }
  Device* device() const { return rules_.device; }
  bool is_past_a_tensor(const void* address) const;
  // False if it is near no tensor.
  bool describe_address(const void* address, std::span<char> text) const;

  std::int64_t operator[](const char* symbol) override;
  bool has(const char* name) override;
  const TensorView& tensor(const char* name) override;
  std::int64_t dim(const char* name, std::int64_t axis) override;
  std::int64_t stride(const char* name, std::int64_t axis) override;
  bool try_set_shape(const char* name, Ints shape) override;

  const char* op() override { return case_->op.c_str(); }
  int input_count() override { return static_cast<int>(case_->inputs.size()); }
  const TensorView* input(int index) override {
    return case_->has_input(index) ? &inputs_[index]->view() : nullptr;
  }
  int output_count() override { return static_cast<int>(outputs_.size()); }
  const TensorView& output(int index) override { return outputs_.at(index)->view(); }
  bool has_output_shapes() override { return !answer_->types.empty(); }
  bool try_set_output_shape(int index, Ints shape) override;
  int attribute_count() override { return static_cast<int>(case_->attrs.size()); }
  AttributeView attribute_at(int index) override;

 private:
  // What unwinds a kernel that refuses.
  struct Leaving {};

  void* data(const char* name, Direction direction, int element_size) override;
  AttributeView attribute(const char* name, AttributeType type) override;
  void end_with(Reason reason, const char* why) override;
  void give_source(const char* heading, const char* body, const char* refusal) override {
    source_ = {heading, body, refusal};
  }
  void unwind() override { throw Leaving(); }

  void lay_out(const Case& c, const OracleResult& answer, Device* device, std::uint16_t poison);
  PlacedTensor& next_slot();
  template <class Body>
  void enter(const Body& body);
  void check_memory();

  PlacedTensor* find(const Buffer<PlacedTensor*>& tensors, Direction direction,
                     std::string_view name) const;
  int axis_of(const char* name, std::int64_t axis);
  [[noreturn]] void refuse_name(std::string_view name) const;
  void record_ending(CallEnding ending);

  const Contract& contract_;
  CallObserver& observer_;
  Fit fit_;
  std::deque<PlacedTensor> slots_;
  std::size_t slots_used_ = 0;

  const Case* case_ = nullptr;
  const OracleResult* answer_ = nullptr;
  int64_t work_ = 0;
  int64_t measured_work_ = 0;
  PlacementRules rules_;
  std::uint16_t poison_ = 0;
  bool is_inferring_ = false;
  std::size_t stated_outputs_ = 0;  // A bit for each.
  // Null for an input that is left out. An output that is in place is its input.
  Buffer<PlacedTensor*> inputs_;
  Buffer<PlacedTensor*> outputs_;
  // By position, and widened when first read, since some parameters may be i32.
  Buffer<Buffer<int64_t>> parameter_lists_;
  CallEnding ending_;
  NativeCall source_;
};

}  // namespace shapefuzz
