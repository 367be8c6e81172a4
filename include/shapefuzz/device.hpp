// Defines the interface between the engine and a CUDA device, simulated or real, which holds a
// kernel's tensors and runs its launches.
//
// For each call of a kernel the engine calls begin_call, upload for every tensor, the kernel's
// host code, and end_call.
#pragma once

#include <cstddef>
#include <cstdint>

namespace shapefuzz {

struct DeviceFault {
  enum class Kind : std::uint8_t {
    crash,
    memory,
    undefined,
    race,
    launch,
    hang,
    leak,
    // A use of memory that was never set.
    unset,
    // Threads that should meet at a barrier or a warp operation, and do not.
    divergence
  };

  Kind kind = Kind::crash;
  const char* message = "";
  // The address of a stray access. The engine reports where it lies relative to the nearest tensor.
  const void* address = nullptr;
  // A return address in the code at fault, if that is not on the calling stack.
  const void* site = nullptr;
  // A return address at the other side of a race or of a divergent barrier.
  const void* other_site = nullptr;
};

struct LaunchProgress {
  std::int64_t threads = 0;
  // Accesses and waits so far. Zero before the launch.
  std::int64_t steps = 0;
  // Whether the device would be fit for the next call if this one were abandoned now.
  bool may_be_given_up = false;
};

// One of a launch's sizes, and the most that it may be.
struct LaunchLimit {
  // An address in the kernel's code.
  const void* kernel = nullptr;
  // Tells a kernel's limits apart.
  int number = 0;
  std::int64_t size = 0;
  std::int64_t max = 0;
};

// Lets a Device tell the engine what it saw. The engine finds the source line from the stack.
class DeviceMonitor {
 public:
  // Ends the process with a finding.
  virtual void fault(const DeviceFault& fault) = 0;
  // Ends the run with exit status 2: the kernel reached something that is not simulated, or the
  // device is out of order.
  virtual void cannot_continue(const char* why) = 0;
  // Ends the process, and with it a large call that cannot be run or judged. That is no finding.
  virtual void give_up(const char* why) { cannot_continue(why); }
  // This is called before each simulated launch, after each block, and at intervals as threads
  // finish. If the launch is too costly for the search, this may leave the kernel by an exception.
  virtual void launching(const LaunchProgress& progress) = 0;
  // This is called for each limit that a simulated launch stays within, so that a search can look
  // for dims that exceed it.
  virtual void within(const LaunchLimit& /*limit*/) {}
  // These are called around a compilation in the middle of a call, whose time is not the kernel's.
  // If the search cannot afford one now, the first leaves by an exception, as `launching` does. The
  // cost of compiling a Triton kernel is 1. A compilation of cost 0 is part of the build: it is
  // never refused, and the search's clock stops for it.
  virtual void begin_compiling(int /*cost*/) {}
  virtual void end_compiling() {}

 protected:
  ~DeviceMonitor() = default;
};

// Memory above this size is not backed in full, and a simulator keeps nothing for each of its
// bytes.
inline constexpr std::size_t max_dense_bytes = std::size_t{1} << 28;

// Steers a simulator through a call that has billions of elements. It chooses which of a launch's
// blocks run, and keeps track of the bytes that are then unknown, since a block that was left out
// might have written them. Addresses are the host's. Any function may give the call up.
class LargeRun {
 public:
  static constexpr std::uint64_t no_block = ~std::uint64_t{0};

  virtual void begin_launch(std::uint64_t blocks) = 0;
  // `steps` is the work of the launch so far, as in LaunchProgress.
  virtual std::uint64_t next_block(std::int64_t steps) = 0;
  virtual void end_launch() = 0;

  // These record the running block's accesses to global memory. `whole` is the tensor or the
  // allocation. A signal is an atomic or volatile access. `may_steer` is false if no address or
  // branch depends on the value.
  virtual void block_reads(const void* bytes, std::size_t count, bool may_steer) = 0;
  virtual void block_writes(const void* bytes, std::size_t count, const void* whole,
                            std::size_t whole_count) = 0;
  virtual void block_signals() = 0;

  // These are for work that is done in full, such as a copy.
  virtual bool is_known(const void* bytes, std::size_t count) const = 0;
  virtual void note_written(const void* bytes, std::size_t count) = 0;
  virtual void note_copied(const void* to, const void* from, std::size_t count) = 0;
  // Records that memory has just been allocated, and is unset.
  virtual void note_unset(const void* bytes, std::size_t count) = 0;
  // Returns unset memory of any size, which lasts as long as the process.
  virtual void* allocate(std::size_t count) = 0;
  // Fills any amount of memory with a pattern, again and again.
  virtual void fill(void* bytes, std::size_t count, const void* pattern,
                    std::size_t pattern_size) = 0;

 protected:
  ~LargeRun() = default;
};

struct DeviceCall {
  DeviceMonitor* monitor = nullptr;
  // Decides the order of blocks and threads. Zero is ascending order.
  std::uint64_t schedule = 0;
  // The specification lets racing stores decide this case's answer, as with duplicate indices.
  bool stores_may_race = false;
  // Null unless the call has billions of elements.
  LargeRun* large = nullptr;
};

struct DeviceBuffer {
  // Guarded host memory, aligned to 256 bytes, with poisoned slack on both sides.
  void* host = nullptr;
  std::size_t bytes = 0;
  const char* name = "";
  // False for an output, whose bytes are a poison pattern.
  bool initialized = true;
  // An input that must be left as it is. The engine reports any change, so reads cannot race.
  bool read_only = false;
  // Scratch memory may be left holding unset values.
  bool is_scratch = false;
  // Null, or a flag for each byte that is padding between rows, and must not be accessed.
  const std::uint8_t* is_padding = nullptr;
  // It spans gigabytes, so a simulator must keep nothing for each of its bytes.
  bool is_large = false;
};

class Device {
 public:
  virtual void begin_call(const DeviceCall& call) = 0;
  // Returns the device's address for the buffer. A simulator may use the host memory itself.
  virtual void* upload(const DeviceBuffer& buffer) = 0;
  // Waits for all launches, and leaves what they wrote in the buffers' host memory.
  virtual void end_call() = 0;
  // Writes "block (1, 0, 0), thread (3, 0, 0)", or "" outside a launch. Called in signal handlers.
  virtual void describe_thread(char* text, std::size_t capacity) = 0;
  // Returns the name of the device memory that an address is in, or null. Host code that faults
  // there has followed a device pointer. Called in signal handlers.
  virtual const char* owner_of(const void* /*address*/) { return nullptr; }
  // Is called when the host code dies. If that follows an error that the device gave it, the device
  // reports the cause of the error instead. Called in signal handlers.
  virtual void report_earlier_fault() {}

 protected:
  ~Device() = default;
};

// Defined by the CUDA runtime that the kernel is linked with.
Device& cuda_device();

// Defined by the worker, for kernels in .cpp files that drive the device by themselves.
[[gnu::weak]] DeviceMonitor* monitor_of_this_process();

}  // namespace shapefuzz
