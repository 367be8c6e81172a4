#include "fuzzers/worker/guest.hpp"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <deque>
#include <map>
#include <ranges>

#include "fuzzers/worker/comparisons.hpp"
#include "fuzzers/worker/coverage.hpp"
#include "fuzzers/worker/guest_memory.hpp"
#include "support/text/words.hpp"

namespace shapefuzz {
namespace {

using guest::Death;
using guest::Message;
using guest::Question;

// An emulator's vectors have one length for as long as it runs, so each length has a process. It
// has another for the traced copy.
class Guests {
 public:
  Guests(const EmulatedCpu& cpu, std::string program, CrashHandler& handler)
      : cpu_(cpu), program_(std::move(program)), handler_(handler) {}

  // Returns the functions that the program registers.
  std::vector<guest::Function> list() {
    choose(min_vector_bits, false);
    // This lets the search trace its very first case.
    wants_comparisons();
    add_counters(memory_.counters());
    return {box_.functions, box_.functions + box_.function_count};
  }

  void run(int function, GuardedCall& call) {
    // A case that was saved on another CPU names no length.
    const int64_t named_bits = call.current_case().variant(vector_bits_variant);
    const int64_t bits = named_bits == 0 ? min_vector_bits : named_bits;
    if (bits < min_vector_bits || bits > cpu_.max_vector_bits ||
        !std::has_single_bit<std::uint64_t>(bits))
      fail("{} must be a power of two from {} to {} on {}", vector_bits_variant, min_vector_bits,
           cpu_.max_vector_bits, cpu_.name);
    choose(static_cast<int>(bits), wants_comparisons());
    box_.comparison_count = 0;
    call_ = &call;
    box_.function = function;
    memory_.begin_call(call);
    for (exchange(Message::run); box_.message != Message::returned; exchange(Message::answer)) {
      answer(call);
      memory_.add_tensors(call);
    }
    memory_.end_call(call);
    for (const guest::Comparison& comparison :
         box_.comparisons | std::views::take(box_.comparison_count))
      observe_comparison(comparison);
    call_ = nullptr;
  }

  // Adds the guest's stack to the record of this process's death. A guest that hangs is asked for
  // it.
  void record_stack() {
    if (running_ == nullptr || (call_ == nullptr && !has_died_)) return;
    if (!has_died_) {
      constexpr int milliseconds_to_answer = 1000;
      running_->process.send_signal(guest::hang_signal);
      pollfd watched = {running_->socket.number(), POLLIN};
      poll(&watched, 1, milliseconds_to_answer);
    }
    handler_.add_frames(running_->program.c_str(), std::span(box_.frames, box_.frame_count));
  }

 private:
  struct Guest {
    std::string program;
    Descriptor socket;
    Process process;
  };

  void choose(int bits, bool is_traced) {
    std::unique_ptr<Guest>& chosen = guests_[{bits, is_traced}];
    running_ = chosen.get();
    if (chosen != nullptr) return;
    // Starting an emulator is not the kernel's time.
    handler_.begin_compiling(0);
    auto [ours, theirs] = connected_pair();
    Command command = cpu_.command(bits);
    const std::string program = is_traced ? program_ + guest::traced_suffix : program_;
    command.push_back(program);
    if (is_traced) command.emplace_back(guest::traced_suffix);
    chosen.reset(new Guest{
        program, std::move(ours),
        Process(
            {command, {-1, STDOUT_FILENO, STDERR_FILENO, theirs.number(), memory_.descriptor()}})});
    theirs = Descriptor();
    running_ = chosen.get();
    wait();
    handler_.end_compiling();
  }

  void exchange(Message message) {
    box_.message = message;
    ::send(running_->socket.number(), "", 1, MSG_NOSIGNAL);
    wait();
  }

  void wait() {
    if (char byte = 0; TEMP_FAILURE_RETRY(read(running_->socket.number(), &byte, 1)) != 1) die();
  }

  [[noreturn]] void die() {
    has_died_ = true;
    const auto signal = static_cast<int>(box_.numbers[1]);
    const auto name = [&] {
      return fmt::format("SIG{}, {}", sigabbrev_np(signal), sigdescr_np(signal));
    };
    switch (box_.death) {
      case Death::bad_access: {
        handler_.note_crash(CrashType::bad_address,
                            fmt::format("SIG{}", sigabbrev_np(signal)).c_str(), signal);
        const auto address = static_cast<std::uint64_t>(box_.numbers[0]);
        handler_.die_of_access(
            "accessed", call_ == nullptr ? nullptr : memory_.address_for(*call_, address),
            FailureKind::crash, fmt::format("{} at address {:#x}", name(), address).c_str());
      }
      case Death::illegal_instruction:
        handler_.die_of_error(
            fmt::format("the kernel has an instruction that {} does not run", cpu_.emulator())
                .c_str());
      case Death::heap_misuse: handler_.die(FailureKind::memory, box_.text);
      case Death::failed_check: handler_.die(FailureKind::undefined, box_.text);
      case Death::crash:
        if (signal == 0) handler_.die(FailureKind::crash, box_.text);
        handler_.note_crash(CrashType::other, fmt::format("SIG{}", sigabbrev_np(signal)).c_str(),
                            signal);
        handler_.die(FailureKind::crash, name().c_str());
      case Death::unexplained: break;
    }
    handler_.die(FailureKind::crash, fmt::format("{} ended", cpu_.emulator()).c_str());
  }

  void answer(GuardedCall& guarded) {
    Call& call = guarded;
    const char* name = box_.text;
    const int64_t number = box_.numbers[0];
    const Ints shape(box_.numbers + 2, box_.numbers[1]);
    const auto tensor_at = [&](const void* data) { return number_of_tensor(guarded, data); };
    const auto size = static_cast<int>(number);
    int64_t& result = box_.answer.integer;
    switch (box_.question) {
      case Question::symbol: result = call[name]; break;
      case Question::has: result = call.has(name) ? 1 : 0; break;
      case Question::tensor: result = tensor_at(call.tensor(name).data); break;
      case Question::input_data:
        result = tensor_at(call.data(name, Call::Direction::in, size));
        break;
      case Question::output_data:
        result = tensor_at(call.data(name, Call::Direction::out, size));
        break;
      case Question::dim: result = call.dim(name, number); break;
      case Question::scratch:
        result = tensor_at(call.scratch_memory(number, static_cast<int>(box_.numbers[1]),
                                               static_cast<int>(box_.numbers[2])));
        break;
      case Question::attribute:
        write_value(box_.answer, call.attribute(name, static_cast<AttributeType>(number)));
        break;
      case Question::set_shape: result = call.try_set_shape(name, shape) ? 1 : 0; break;
      case Question::set_output_shape:
        result = call.try_set_output_shape(size, shape) ? 1 : 0;
        break;
      case Question::reject: call.end_with(Call::Reason::invalid, name); break;
      case Question::unsupported: call.end_with(Call::Reason::unsupported, name); break;
    }
  }

  const EmulatedCpu& cpu_;
  std::string program_;
  CrashHandler& handler_;
  GuestMemory memory_;
  guest::Mailbox& box_ = memory_.mailbox();
  std::map<std::pair<int, bool>, std::unique_ptr<Guest>> guests_;
  Guest* running_ = nullptr;
  GuardedCall* call_ = nullptr;
  bool has_died_ = false;
};

// These last as long as the process, as a module's declarations do.
Guests* guests = nullptr;
[[clang::no_destroy]] std::vector<guest::Function> functions;
[[clang::no_destroy]] std::deque<std::string> signatures;

void run_in_guest(void* function, shapefuzz_call* call) {
  guests->run(static_cast<int>(static_cast<guest::Function*>(function) - functions.data()),
              static_cast<GuardedCall&>(Call::of(call)));
}

void run_reference_in_guest(Call& call) {
  const auto is_its_reference = [&](const guest::Function& function) {
    return function.role == guest::Function::Role::reference &&
           std::string_view(function.name) == call.op();
  };
  run_in_guest(&*std::ranges::find_if(functions, is_its_reference), call.handle());
}

std::string with_vector_lengths(const EmulatedCpu& cpu, const std::string& signature) {
  if (signature.find(vector_bits_variant) != std::string::npos) return signature;
  std::vector<std::string> lengths;
  for (int bits = min_vector_bits; bits <= cpu.max_vector_bits; bits *= 2)
    lengths.push_back(std::to_string(bits));
  return fmt::format("{} varying {}={}", signature, vector_bits_variant, join(lengths, "|"));
}

}  // namespace

void register_kernels_of_guest(const EmulatedCpu& cpu, const std::string& program,
                               CrashHandler& handler) {
  guests = new Guests(cpu, program, handler);
  handler.add_frames_before_dying([] { guests->record_stack(); });
  functions = guests->list();
  for (guest::Function& function : functions) {
    using enum guest::Function::Role;
    if (function.role == reference) {
      register_reference({.op = function.name,
                          .file = function.file,
                          .line = function.line,
                          .kernel = run_reference_in_guest});
    } else if (function.role != kernel) {
      shapefuzz_register_inference(function.name, run_in_guest, &function,
                                   function.role == partial_inference);
    } else {
      const shapefuzz_target target = {
          .name = function.name,
          .signature =
              signatures.emplace_back(with_vector_lengths(cpu, function.signature)).c_str(),
          .file = function.file,
          .line = function.line,
          .user = &function,
          .run = run_in_guest,
          .is_plain_function = [](void*) { return false; }};
      shapefuzz_register_target(&target);
    }
  }
}

}  // namespace shapefuzz
