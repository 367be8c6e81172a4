#include "bench/speed/rivals/subject.hpp"

#include <cstdio>
#include <cstdlib>
#include <functional>
#include <map>
#include <string>

#include <shapefuzz/backend.hpp>

#include "bench/speed/kernels.hpp"

namespace {

using shapefuzz::AttributeView;
using shapefuzz::Ints;
using shapefuzz::TensorView;

// As much of a Call as the shared pairs use.
class PlainCall final : public shapefuzz::Call {
 public:
  PlainCall(const Operands& operands, std::string_view op) : operands_(operands), op_(op) {}

  int64_t operator[](const char* symbol) override {
    const std::string_view initials = op_ == "MatMul"            ? "mkn"
                                      : op_.ends_with("Softmax") ? "rc"
                                                                 : "ndk";
    return operands_.dims[initials.find(*symbol)];
  }
  // They ask only how many elements a tensor of the output's size has.
  const TensorView& tensor(const char*) override { return output_; }

  bool has(const char*) override { std::abort(); }
  int64_t dim(const char*, int64_t) override { std::abort(); }
  int64_t stride(const char*, int64_t) override { std::abort(); }
  bool try_set_shape(const char*, Ints) override { std::abort(); }
  const char* op() override { std::abort(); }
  int input_count() override { std::abort(); }
  const TensorView* input(int) override { std::abort(); }
  int output_count() override { std::abort(); }
  const TensorView& output(int) override { std::abort(); }
  bool has_output_shapes() override { std::abort(); }
  bool try_set_output_shape(int, Ints) override { std::abort(); }
  int attribute_count() override { std::abort(); }
  AttributeView attribute_at(int) override { std::abort(); }

 private:
  void* data(const char* name, Direction direction, int) override {
    const bool is_second = name == std::string_view("b") || name == std::string_view("ids");
    const void* address = direction == Direction::out ? operands_.y
                          : is_second                 ? operands_.b
                                                      : operands_.a;
    // An empty vector's data is null, which UBSan would not let a kernel pass to memcpy.
    return address == nullptr ? this : const_cast<void*>(address);
  }
  void* scratch_memory(int64_t, int, int) override { std::abort(); }
  AttributeView attribute(const char*, AttributeView::Type) override { std::abort(); }
  void end_with(Reason, const char*) override { std::abort(); }
  void unwind() override { std::abort(); }

  const Operands& operands_;
  std::string_view op_;
  TensorView output_ = {.elements = operands_.y_elements};
};

struct Subject {
  const char* signature;
  std::function<void(const Operands&)> run;
};

std::map<std::string, Subject>& subjects() {
  static std::map<std::string, Subject> all = {
      {"add",
       {"Add(",
        [](const Operands& o) { add(o.a, static_cast<const float*>(o.b), o.y, o.dims[0]); }}},
      {"softmax", {"Softmax(", [](const Operands& o) { softmax(o.a, o.y, o.dims[0], o.dims[1]); }}},
      {"matmul",
       {"MatMul(",
        [](const Operands& o) {
          matmul(o.a, static_cast<const float*>(o.b), o.y, o.dims[0], o.dims[1], o.dims[2]);
        }}},
      {"gather", {"Gather(", [](const Operands& o) {
                    gather(o.a, static_cast<const int64_t*>(o.b), o.y, o.dims[0], o.dims[1],
                           o.dims[2]);
                  }}}};
  return all;
}

const Subject* chosen = nullptr;

}  // namespace

// The pairs register themselves here, since these programs have no engine.
extern "C" void shapefuzz_register_target(const shapefuzz_target* declared) {
  const std::string_view signature = declared->signature;
  subjects()[declared->name] = {
      declared->signature,
      [target = *declared, op = signature.substr(0, signature.find('('))](const Operands& o) {
        PlainCall call(o, op);
        target.run(target.user, call.handle());
      }};
}

extern "C" void shapefuzz_register_inference(const char*, shapefuzz_function, void*, bool) {}

const char* choose_subject(const char* name) {
  const auto found = subjects().find(name);
  if (found == subjects().end()) {
    std::fprintf(stderr, "there is no kernel '%s'\n", name);
    std::exit(2);
  }
  chosen = &found->second;
  return chosen->signature;
}

void run_subject(const Operands* operands) { chosen->run(*operands); }
