// Implements the Call object that kernels receive. It places a case's tensors in guarded memory,
// calls the kernel, and checks for stray writes. One object is reused for all of a target's cases.
#pragma once

#include <deque>
#include <string>

#include "core/finding/finding.hpp"
#include "fuzzers/execution/placed_tensor.hpp"
#include "fuzzers/execution/registry.hpp"
#include "oracles/contract/large_call.hpp"
#include "oracles/framework/oracle.hpp"

namespace shapefuzz {

class GuardedCall;

// Is told when the code under test starts and stops running, and of the events on its Device.
class CallObserver : public DeviceMonitor {
 public:
  virtual void entering(GuardedCall& call) = 0;
  virtual void leaving() = 0;
  // Called with true before a user's own reference runs, and with false afterwards.
  virtual void set_in_reference(bool is_in_reference) = 0;
  // Reports work that an interpreter is about to do, which the case's size does not predict. This
  // may leave by an exception, as `launching` does.
  virtual void interpreting(int64_t /*work*/) {}

 protected:
  ~CallObserver() = default;
};

inline FailureKind failure_kind_of(DeviceFault::Kind kind) {
  // These are in the order of DeviceFault::Kind.
  using enum FailureKind;
  constexpr std::array kinds = {crash, memory, undefined, race, launch, hang, leak, memory, race};
  return kinds[static_cast<int>(kind)];
}

// How a call ended. A kernel rejects a case that it considers invalid, and declines one that it
// does not support.
struct CallEnding {
  enum class How : std::uint8_t { returned, rejected, declined, failed };

  How how = How::returned;
  FailureKind kind = FailureKind::crash;  // Meaningful only if the call failed.
  std::string message;
  // What an interpreted kernel knows of where it ended, and of the other side of a race.
  std::vector<Frame> sites;
};

// A line of a kernel that makes unset values, such as an allocation.
struct UnsetSource {
  Frame site;
  // What the values are, as in "memory from torch.empty". It is a string literal.
  const char* description = "";
  // Whether a real device usually has 0 there.
  bool is_usually_zero = false;
};

inline std::uint16_t other_poison(std::uint16_t poison) {
  return poison == nan_poison ? finite_poison : nan_poison;
}

class GuardedCall final : public Call {
 public:
  GuardedCall(const Contract& contract, CallObserver& observer, Fit fit = Fit::aligned)
      : contract_(contract), observer_(observer), fit_(fit) {}

  // Each of these places the case's tensors afresh, and calls one of the target's functions.
  // `poison` is the pattern that fills the outputs beforehand. Exceptions from the code under test
  // are not caught.
  CallEnding run(const RegisteredTarget& target, const Case& c, const OracleResult& answer,
                 std::uint16_t poison);
  CallEnding infer_shapes(const RegisteredTarget& target, const Case& c,
                          const OracleResult& answer);
  NativeCalls write_native(const RegisteredTarget& target, const Case& c,
                           const OracleResult& answer);
  // Returns copies of the outputs, after a run that returned normally.
  Buffer<Tensor> read_outputs() const;
  // These are for a stretched case's outputs, which are too large to copy. `sparse_run` is null for
  // any other case.
  const PlacedTensor& placed_output(std::size_t index) const { return *outputs_[index]; }
  SparseRun* sparse_run() const { return rules_.sparse; }
  // Returns how many repeats of the case's own outputs are kept at each end of the kernel's.
  int64_t kept_periods() const { return kept_periods_; }
  // Copies those repeats from a result that the kernel has allocated itself.
  void copy_ends_to_output(std::size_t index, const std::byte* result);
  // Returns the tensors that the kernel gets for a large case.
  const std::optional<LargeCall>& large() const { return large_; }
  // These give every tensor that the call has placed, scratch memory included.
  int tensor_count() const { return static_cast<int>(slots_used_); }
  const PlacedTensor& tensor_at(std::size_t number) const { return slots_[number]; }
  // Whether an access just past some tensor would have missed the guard page.
  bool has_slack() const;

  // Adds this much to the work of later calls, for an operator whose cost must be measured.
  void set_measured_work(int64_t work) { measured_work_ = work; }

  // These are for a kernel that is interpreted, and so can say more about itself.
  const Contract& contract() const { return contract_; }
  const Case& current_case() const { return *case_; }
  CallObserver& observer() const { return observer_; }
  // The first ending counts.
  void record_ending(CallEnding ending);
  // Adds a remark to the message of any failure in this call.
  void add_note(const std::string& note);
  const std::vector<std::string>& notes() const { return notes_; }
  // Returns the poison for a source's unset values. It is that of the outputs, unless the source is
  // the suspect.
  std::uint16_t poison_for(const UnsetSource& source);
  const std::vector<UnsetSource>& unset_sources() const { return unset_sources_; }
  void suspect(std::optional<Frame> site) { suspect_ = std::move(site); }
  // While this is set, unset values that are usually 0 are 0.
  void assume_zeros(bool assumes) { assumes_zeros_ = assumes; }
  bool assumes_zeros() const { return assumes_zeros_; }

  // These describe the call in progress, for crash handlers.
  int64_t work() const { return work_; }
  bool has_returned() const { return ending_.how == CallEnding::How::returned; }
  Device* device() const { return rules_.device; }
  bool is_past_a_tensor(const void* address) const;
  // Writes text such as "4 bytes before x". Returns false if the address is near no tensor.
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
  // Thrown to unwind a kernel that rejects or declines the case.
  struct Leaving {};

  void* data(const char* name, Direction direction, int element_size) override;
  void* scratch_memory(std::int64_t count, int element_size, int alignment) override;
  AttributeView attribute(const char* name, AttributeType type) override;
  void end_with(Reason reason, const char* why) override;
  void give_source(const char* heading, const char* body, const char* refusal) override {
    source_ = {heading, body, refusal};
  }
  void run_on_objects(void (*kernel)(Call&)) override;
  void unwind() override { throw Leaving(); }

  void lay_out(const Case& c, const OracleResult& answer, Device* device, std::uint16_t poison);
  PlacedTensor& next_slot();
  void prepare_large(const Case& c, const OracleResult& answer);
  void place_input(std::size_t position);
  template <class Body>
  void enter(const Body& body);
  void check_memory();

  PlacedTensor* find(const Buffer<PlacedTensor*>& tensors, Direction direction,
                     std::string_view name) const;
  int axis_of(const char* name, std::int64_t axis);
  [[noreturn]] void refuse_name(std::string_view name) const;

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
  bool runs_on_objects_ = false;
  std::size_t stated_outputs_ = 0;  // One bit for each output whose shape was set.
  // An omitted input is null. An in-place output points to the same tensor as its input.
  Buffer<PlacedTensor*> inputs_;
  Buffer<PlacedTensor*> outputs_;
  // The values of parameter inputs such as `axes`, by position. They may be stored as i32, so they
  // are converted when first read.
  Buffer<Buffer<int64_t>> parameter_lists_;
  // For a large case: the tensors that the kernel gets, and the poison of its outputs.
  std::optional<LargeCall> large_;
  std::deque<Tensor> large_poison_;
  std::optional<SparseRun> sparse_run_;
  int64_t kept_periods_ = 0;
  CallEnding ending_;
  NativeCall source_;
  std::vector<std::string> notes_;
  std::vector<UnsetSource> unset_sources_;
  std::optional<Frame> suspect_;
  bool assumes_zeros_ = false;
};

}  // namespace shapefuzz
