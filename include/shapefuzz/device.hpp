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

struct DeviceCall {
  DeviceMonitor* monitor = nullptr;
  // Decides the order of blocks and threads. Zero is ascending order.
  std::uint64_t schedule = 0;
  // The specification lets racing stores decide this case's answer, as with duplicate indices.
  bool stores_may_race = false;
  // The call has billions of elements, so a simulator may run only some of a launch's blocks.
  bool is_large = false;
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

// Which of an output's elements a right kernel would have written, in the blocks that were run.
enum class Written : std::uint8_t { all, some, some_and_end };

class Device {
 public:
  virtual void begin_call(const DeviceCall& call) = 0;
  // Returns the device's address for the buffer. A simulator may use the host memory itself.
  virtual void* upload(const DeviceBuffer& buffer) = 0;
  // Waits for all launches, and leaves what they wrote in the buffers' host memory.
  virtual void end_call() = 0;
  // Tells how much of the buffer at this device address the last call should have written.
  virtual Written written_part(const void* /*address*/) { return Written::all; }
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
