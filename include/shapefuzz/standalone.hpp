// Stands in for shapefuzz's engine in a reproducer, whose folder has a copy of this header. It runs
// a few calls that are written out in full, and needs nothing but a compiler. Compile every file
// with -DSHAPEFUZZ_STANDALONE.
#pragma once

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <map>
#include <string>
#include <vector>

#include <shapefuzz/backend.hpp>
#include <shapefuzz/c_accessors.hpp>
#include <shapefuzz/standalone_tensor.hpp>

// The user's files are compiled with -Dmain=..., since they may have one of their own.
#undef main

namespace shapefuzz::standalone {

struct Attribute {
  const char* name;
  std::vector<std::int64_t> integers;
  double real = 0;
  const char* text = "";
  AttributeView::Type type = AttributeView::Type::integer;
};

enum class Outcome : std::uint8_t { answer, refusal, anything_safe };

struct Case {
  const char* op;
  std::map<std::string, std::int64_t> symbols;
  std::vector<Attribute> attributes;
  // An input that is left out has no shape and no values.
  std::vector<Tensor> inputs;
  std::vector<Tensor> outputs;
  // These say what the kernel must do, and whether shape inference must give shapes or refuse.
  Outcome expected = Outcome::answer;
  bool has_output_shapes = true;
  bool is_only_for_inference = false;
  // For each output that runs in place, the input whose memory it has.
  std::map<std::string, std::string> in_place;
  Placement placement;
  // The gradients of inputs that are left out. They are empty, and `has` is false for them.
  std::vector<std::string> absent;
};

struct Kernel {
  shapefuzz_target target = {};
  shapefuzz_function infer_shapes = nullptr;
  void* inference_user = nullptr;
};

inline std::map<std::string, Kernel>& kernels() {
  static std::map<std::string, Kernel> all;
  return all;
}

// Places one case's tensors in guarded memory, serves them to the kernel, and checks the results.
class CaseCall final : public Call {
 public:
  CaseCall(const Case& c, unsigned char poison, bool is_on_device)
      : case_(c), poison_(poison), is_on_device_(is_on_device) {
    for (const Tensor& tensor : c.inputs) {
      const bool is_in_place =
          std::any_of(c.in_place.begin(), c.in_place.end(),
                      [&](const auto& alias) { return alias.second == tensor.name; });
      inputs_.push_back(tensor.is_left_out
                            ? nullptr
                            : &memory_.emplace_back(tensor, c.placement, memory_.size(),
                                                    is_in_place, is_on_device));
      if (inputs_.back() != nullptr) by_name_[tensor.name] = inputs_.back();
    }
    for (const Tensor& tensor : c.outputs) {
      const bool is_shared = c.in_place.count(tensor.name) > 0;
      outputs_.push_back(by_name_[tensor.name] =
                             is_shared ? by_name_.at(c.in_place.at(tensor.name))
                                       : &memory_.emplace_back(tensor, c.placement, memory_.size(),
                                                               false, is_on_device, poison));
    }
  }

  // Runs `body`. Returns what was wrong with how it ended or with the shapes that it stated, or "".
  template <class Body>
  std::string attempt(Outcome expected, const Body& body) {
    try {
      body();
    } catch (const Leaving&) {  // NOLINT(bugprone-empty-catch): the members say why.
    }
    if (!wrong_shape_.empty() && expected == Outcome::answer) return wrong_shape_;
    if (has_refused_ && expected == Outcome::answer)
      return "a valid case was refused: " + why_refused_;
    return !has_refused_ && expected == Outcome::refusal ? "an invalid case was accepted" : "";
  }

  std::string check_memory() {
    for (PlacedTensor& placed : memory_) {
      const bool is_input = std::count(inputs_.begin(), inputs_.end(), &placed) > 0 &&
                            std::count(outputs_.begin(), outputs_.end(), &placed) == 0;
      if (std::string damage = placed.find_damage(is_input); !damage.empty()) return damage;
    }
    return "";
  }

  std::string check_values() const {
    for (std::size_t index = 0; index < outputs_.size(); ++index) {
      if (std::string wrong = outputs_[index]->compare_with(case_.outputs[index]); !wrong.empty())
        return wrong;
    }
    return "";
  }

  bool has_stated_every_shape() const { return shapes_stated_ >= outputs_.size(); }

  std::int64_t operator[](const char* symbol) override {
    return case_.symbols.count(symbol) != 0 ? case_.symbols.at(symbol) : attr(symbol);
  }
  bool has(const char* name) override {
    if (std::count(case_.absent.begin(), case_.absent.end(), name) > 0) return false;
    return by_name_.count(name) != 0 || find_attribute(name) != nullptr;
  }
  const TensorView& tensor(const char* name) override {
    if (by_name_.count(name) == 0) give_up(std::string("the case has no tensor '") + name + "'");
    return by_name_[name]->view();
  }
  std::int64_t dim(const char* name, std::int64_t axis) override {
    return at_axis(tensor(name).shape, axis);
  }
  std::int64_t stride(const char* name, std::int64_t axis) override {
    return at_axis(tensor(name).strides, axis);
  }
  bool try_set_shape(const char* name, Ints shape) override {
    ++shapes_stated_;
    const Ints right = tensor(name).shape;
    if (std::equal(shape.begin(), shape.end(), right.begin(), right.end())) return true;
    wrong_shape_ = std::string(name) + " was given the shape " + text_of(shape) + ", expected " +
                   text_of(right);
    return false;
  }

  const char* op() override { return case_.op; }
  int input_count() override { return static_cast<int>(inputs_.size()); }
  const TensorView* input(int index) override {
    return index < input_count() && inputs_[index] != nullptr ? &inputs_[index]->view() : nullptr;
  }
  int output_count() override { return static_cast<int>(outputs_.size()); }
  const TensorView& output(int index) override { return outputs_.at(index)->view(); }
  bool has_output_shapes() override { return case_.has_output_shapes; }
  bool try_set_output_shape(int index, Ints shape) override {
    return try_set_shape(case_.outputs.at(index).name, shape);
  }
  int attribute_count() override { return static_cast<int>(case_.attributes.size()); }
  AttributeView attribute_at(int index) override {
    const Attribute& found = case_.attributes.at(index);
    const std::int64_t integer = found.integers.empty() ? 0 : found.integers[0];
    return {found.name, found.type,
            integer,    found.integers.empty() ? found.real : static_cast<double>(integer),
            found.text, found.integers};
  }

 private:
  struct Leaving {};

  static std::int64_t at_axis(Ints values, std::int64_t axis) {
    return values[axis < 0 ? axis + values.size() : axis];
  }

  const Attribute* find_attribute(const char* name) const {
    for (const Attribute& candidate : case_.attributes) {
      if (strcasecmp(candidate.name, name) == 0) return &candidate;
    }
    return nullptr;
  }

  void* data(const char* name, Direction /*direction*/, int /*element_size*/) override {
    return tensor(name).data;
  }

  void* scratch_memory(std::int64_t count, int element_size, int alignment) override {
    Tensor& bytes =
        scratch_.emplace_back(Tensor{"scratch memory", DType::u8, {count * element_size}});
    bytes.alignment = alignment;
    return memory_
        .emplace_back(bytes, case_.placement, memory_.size(), false, is_on_device_, poison_)
        .view()
        .data;
  }
  AttributeView attribute(const char* name, AttributeView::Type type) override {
    if (const Attribute* found = find_attribute(name))
      return attribute_at(static_cast<int>(found - case_.attributes.data()));
    if (type != AttributeView::Type::integers)
      give_up(std::string("the case has no symbol or attribute '") + name + "'");
    return {};
  }

  void end_with(Reason reason, const char* why) override {
    if (reason == Reason::unsupported) give_up(std::string("the kernel declines the case: ") + why);
    has_refused_ = true;
    why_refused_ = why;
  }

  void unwind() override { throw Leaving(); }

  const Case& case_;
  unsigned char poison_;
  bool is_on_device_;
  std::deque<Tensor> scratch_;
  std::deque<PlacedTensor> memory_;
  std::vector<PlacedTensor*> inputs_;
  std::vector<PlacedTensor*> outputs_;
  std::map<std::string, PlacedTensor*> by_name_;
  std::size_t shapes_stated_ = 0;
  std::string wrong_shape_;
  bool has_refused_ = false;
  std::string why_refused_;
};

// Runs shape inference, if there is any, and then the kernel, with the outputs filled with
// `poison`. Returns what went wrong, or "".
inline std::string run_once(const Kernel& kernel, const Case& c, unsigned char poison) {
  if (kernel.infer_shapes != nullptr) {
    CaseCall call(c, poison, false);
    const bool must_answer = c.expected == Outcome::answer;
    const Outcome expected = !c.has_output_shapes ? Outcome::refusal
                             : must_answer        ? Outcome::answer
                                                  : Outcome::anything_safe;
    const std::string wrong = call.attempt(expected, [&] {
      kernel.infer_shapes(
          kernel.inference_user != nullptr ? kernel.inference_user : kernel.target.user,
          call.handle());
    });
    if (!wrong.empty()) return "in shape inference, " + wrong;
    if (must_answer && !call.has_stated_every_shape())
      return "shape inference left an output without a shape";
  }
  if (c.is_only_for_inference) return "";

  CaseCall call(c, poison, has_device);
  std::string wrong =
      call.attempt(c.expected, [&] { kernel.target.run(kernel.target.user, call.handle()); });
  if (wrong.empty()) wrong = wait_for_device();
  if (wrong.empty()) wrong = call.check_memory();
  return wrong.empty() && c.expected == Outcome::answer ? call.check_values() : wrong;
}

// How a forked process ends. The numbers are unlike any that a kernel or a sanitizer gives.
enum Ending : std::uint8_t { inconclusive = 80, passed, touched_guard };

// Runs the case with each tensor ending `spare_bytes` before its guard page, whatever that does to
// its alignment. A right kernel may then crash or hang, so this has a process of its own.
inline int run_misaligned(const Kernel& kernel, Case c, std::size_t spare_bytes) {
  c.placement = {false, c.placement.readable_bytes_after, false, spare_bytes};
  const pid_t child = fork();
  if (child < 0) give_up("cannot fork");
  if (child == 0) {
    const int nowhere = open("/dev/null", O_WRONLY);
    for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) dup2(nowhere, stream);
    struct sigaction action = {};
    action.sa_sigaction = [](int number, siginfo_t* details, void* /*context*/) {
      _exit(number == SIGSEGV && details->si_code == SEGV_ACCERR ? touched_guard : inconclusive);
    };
    action.sa_flags = SA_SIGINFO;
    for (const int number : {SIGSEGV, SIGBUS, SIGILL, SIGABRT, SIGALRM})
      sigaction(number, &action, nullptr);
    // The engine also gives such a run one second.
    alarm(1);
    _exit(run_once(kernel, c, 0xff).empty() ? passed : inconclusive);
  }
  int status = 0;
  waitpid(child, &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : int{inconclusive};
}

// Returns whether the kernel faults when its tensors end exactly at their guard pages, but passes
// with room to spare. Alignment normally leaves a few bytes there, in which only a sanitizer would
// see a read.
inline bool reaches_past_a_tensor(const Kernel& kernel, const Case& c) {
  return !has_device && c.expected == Outcome::answer &&
         run_misaligned(kernel, c, 0) == touched_guard &&
         run_misaligned(kernel, c, bytes_per_page) == passed;
}

struct Trial {
  const char* kernel;
  // The signature that the kernel had when the fault was found.
  const char* signature;
  // The calls are run in order, `rounds` times over. The bytes that the outputs start with
  // alternate between rounds.
  std::vector<Case> calls;
  int rounds = 2;
  unsigned seconds_for_a_call = 60;
};

// Runs a trial, and returns what went wrong in its last call, or "". A crash or a hang ends the
// process.
inline std::string run(const Trial& trial) {
  if (kernels().count(trial.kernel) == 0)
    give_up(std::string("there is no kernel '") + trial.kernel + "'");
  const Kernel& kernel = kernels()[trial.kernel];
  if (std::strcmp(kernel.target.signature, trial.signature) != 0)
    std::fprintf(stderr, "The signature has changed, and may no longer allow this case.\n");
  for (int round = 0; round < trial.rounds; ++round) {
    for (const Case& c : trial.calls) {
      alarm(trial.seconds_for_a_call);
      std::string wrong = run_once(kernel, c, round % 2 == 0 ? 0xff : 0x4b);
      alarm(0);
      if (!wrong.empty() && &c == &trial.calls.back()) return wrong;
    }
  }
  return reaches_past_a_tensor(kernel, trial.calls.back())
             ? "the kernel reached past the end of a tensor"
             : "";
}

// Runs a trial, prints PASS or FAIL, and returns the reproducer's exit status.
inline int report(const Trial& trial) {
  static bool has_returned = false;
  static const pid_t unforked = getpid();
  std::atexit([] {
    if (has_returned || getpid() != unforked) return;
    std::fputs("FAIL the kernel called exit\n", stderr);
    _exit(1);
  });
  const std::string wrong = run(trial);
  has_returned = true;
  std::printf("%s %s\n", wrong.empty() ? "PASS" : "FAIL",
              wrong.empty() ? trial.kernel : wrong.c_str());
  std::fflush(stdout);
  return wrong.empty() ? 0 : 1;
}

}  // namespace shapefuzz::standalone

// These are marked as used because only the user's files call them.
extern "C" [[gnu::used]] inline void shapefuzz_register_target(const shapefuzz_target* target) {
  shapefuzz::standalone::kernels()[target->name].target = *target;
}

extern "C" [[gnu::used]] inline void shapefuzz_register_inference(const char* target,
                                                                  shapefuzz_function infer,
                                                                  void* user, bool /*is_partial*/) {
  shapefuzz::standalone::kernels()[target].infer_shapes = infer;
  shapefuzz::standalone::kernels()[target].inference_user = user;
}
