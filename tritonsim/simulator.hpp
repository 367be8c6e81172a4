// Declares the Triton simulator. It runs a kernel's programs one at a time on host memory, a whole
// block of values at each step, and checks every access. docs/triton.md says what it finds.
#pragma once

#include <array>
#include <functional>
#include <memory>
#include <optional>

#include <shapefuzz/device.hpp>

#include "tritonsim/ir.hpp"
#include "tritonsim/lanes.hpp"

namespace shapefuzz::tritonsim {

// Thrown for a fault in the kernel, before it has done any harm.
struct Fault {
  DeviceFault::Kind kind;
  std::string message;
  Site site;
  // The other side of a race.
  std::optional<Site> other_site;
};

// The elements that a pointer argument may reach. Strides are in elements.
struct TensorArgument {
  std::byte* data = nullptr;
  std::int64_t element_size = 1;
  Dims dims;
  Dims strides;
};

// Why a lane is unset: it is masked in a load with no `other`, or it gathers from out of range.
enum class Unset : std::uint8_t { masked, gathered };

struct LaunchSetup {
  std::array<std::int64_t, 3> grid{};
  int warps = 1;
  // The kernel's pointers and its numbers, each in the order of its parameters. Tensors after the
  // last pointer are those that it may reach through an address that it holds as an integer.
  std::vector<TensorArgument> tensors;
  std::vector<Lane> numbers;
  DeviceCall call;
  // Gives the value of the lanes that a line leaves unset.
  std::function<int(const Site&, Unset)> unset_value;
  // Whether the kernel's author has said that a line may race.
  std::function<bool(const Site&)> may_race;
};

// Runs inline assembly on its registers, of which the outputs come first.
using Assembly = void (*)(std::uint64_t* registers);
// Throws Unsupported, with a name for what is not simulated.
using Assembler = std::function<Assembly(const std::string& text, const std::string& constraints)>;

struct Kernel;

// Throws Unsupported if the text cannot be read. An operation that is not simulated throws that
// only when a program reaches it.
std::shared_ptr<const Kernel> load_kernel(const std::string& generic_ttir,
                                          const Assembler& assembler);

const std::string& name_of(const Kernel& kernel);
const std::vector<Definition>& parameters_of(const Kernel& kernel);
// Whether the kernel turns integers into pointers.
bool uses_addresses(const Kernel& kernel);

// Runs every program of the grid. Throws Fault or Unsupported, and whatever the monitor throws.
void launch(const Kernel& kernel, const LaunchSetup& setup);

// Returns the line that is being run, or null. It is safe in a signal handler.
const Site* running_site();

}  // namespace shapefuzz::tritonsim
