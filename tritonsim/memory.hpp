// Checks a launch's accesses against the bounds of their tensors, and against each other.
//
// A pointer's lane holds the number of the tensor that it came from in its top 16 bits, and a byte
// offset from that tensor's start in the rest. So an overrun is seen even if it lands in another
// tensor.
#pragma once

#include "tritonsim/kernel.hpp"

namespace shapefuzz::tritonsim {

// One load, store or atomic operation of a program.
struct Access {
  enum class Kind : std::uint8_t { load, store, atomic };

  Kind kind = Kind::load;
  std::int64_t program = 0;
  const Site* site = nullptr;
};

class Memory {
 public:
  Memory(const Kernel& kernel, const LaunchSetup& setup);

  // Returns a pointer to the start of one of the launch's tensors.
  static Lane pointer_to(std::size_t tensor) {
    return lane_of(static_cast<std::int64_t>((tensor + 1) << offset_bits) + zero_offset);
  }
  std::int64_t address_of(Lane pointer) const;
  Lane pointer_at(std::int64_t address) const;

  // Starts an access, to which the following calls belong.
  void begin(const Program& program, Access::Kind kind);

  // What the shadow holds for one unit of memory. Each time is that of an access, or 0.
  struct Cell {
    std::uint32_t stored = 0, loaded = 0, atomic = 0, released = 0;
    std::uint32_t store_lane : 31 = 0;
    // Whether the store left the value as it was.
    bool was_silent : 1 = false;
    std::uint32_t load_lane = 0;
  };

  // Where one lane's access lies. It has no cells if its tensor is large, or is never stored to.
  struct Place {
    std::byte* data;
    Cell* cells;
    Lane pointer;
  };

  // Throws Fault unless the bytes are in the tensor that the pointer came from.
  [[gnu::always_inline]] Place find(const Program& program, const Value& pointers, Lane pointer,
                                    int size) {
    Tensor& tensor = tensor_of(pointer);
    const std::int64_t offset = offset_of(pointer);
    std::byte* data = tensor.data + offset;
    if (offset < 0 || offset > tensor.bytes - size ||
        (reinterpret_cast<std::uintptr_t>(data) & (size - 1)) != 0 ||
        (!tensor.is_element.empty() &&
         tensor.is_element[offset] + tensor.is_element[offset + size - 1] < 2))
      refuse_access(program, pointers, pointer, size);
    return {data, tensor.cells == nullptr ? nullptr : tensor.cells + (offset >> unit_bits_),
            pointer};
  }

  struct Lanes {
    const Lane* pointers;
    // Null if there is no mask.
    const Lane* is_on;
    std::int64_t count;
    int size;
    // These are as in LargeRun.
    bool is_signal = false;
    bool may_steer = false;
  };
  // Tells a large call of the lanes that the access has reached. It must have succeeded.
  void report_lanes(const Lanes& lanes) {
    if (setup_.call.large != nullptr) tell_large_run(lanes);
  }

  // These throw Fault for a race. `changes` says whether the access alters the value.
  void note_load(const Program& program, const Place& place, int size, std::int64_t lane);
  void note_store(const Program& program, const Place& place, int size, std::int64_t lane,
                  bool changes);
  void note_atomic(Program& program, const Place& place, int size, bool changes, bool acquires,
                   bool releases);

  void pass_barrier(Program& program) const { program.barrier_time = now(); }
  // A volatile load is taken to wait for all that has happened so far.
  void poll(Program& program) const { program.polled_time = now(); }

 private:
  static constexpr int offset_bits = 48;
  static constexpr std::int64_t zero_offset = std::int64_t{1} << (offset_bits - 1);

  struct Tensor {
    std::string name;
    std::byte* data = nullptr;
    std::int64_t bytes = 0;
    std::int64_t element_size = 1;
    // A flag for each byte, if the tensor is a view with gaps.
    std::vector<std::uint8_t> is_element;
    bool may_be_stored_to = false;
    // Nothing is kept for each byte of a large tensor, so it has no flags and no cells.
    bool is_large = false;
    Cell* cells = nullptr;
  };

  static std::int64_t offset_of(Lane pointer) {
    return (pointer.integer & (2 * zero_offset - 1)) - zero_offset;
  }
  // The first entry has no bytes, and is for pointers that belong to no tensor.
  std::size_t index_of(Lane pointer) const {
    const std::size_t index = static_cast<std::uint64_t>(pointer.integer) >> offset_bits;
    return index < tensors_.size() ? index : 0;
  }
  Tensor& tensor_of(Lane pointer) { return tensors_[index_of(pointer)]; }
  std::uint32_t now() const { return accesses_.size() - 1; }

  void add_tensor(const TensorArgument& argument, std::string name, bool may_be_stored_to);
  void allocate_cells();
  void tell_large_run(const Lanes& lanes);
  [[noreturn]] void refuse_access(const Program& program, const Value& pointers, Lane pointer,
                                  int size);
  bool is_from_unordered_program(const Program& program, std::uint32_t time) const;
  void check_order(const Program& program, const Place& place, std::uint32_t time,
                   bool is_same_lane);

  const LaunchSetup& setup_;
  int unit_bits_;
  std::vector<Tensor> tensors_;
  std::vector<std::vector<Cell>> shadows_;
  // Indexed by time. The first entry is unused.
  std::vector<Access> accesses_{1};
  // The time of each program's latest release.
  std::map<std::int64_t, std::uint32_t> releases_;
};

// Returns the value of a lane that the running step leaves unset.
Lane unset_lane(const Program& program, DType dtype, Unset why);

}  // namespace shapefuzz::tritonsim
