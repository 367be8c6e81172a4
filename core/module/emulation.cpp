#include "core/module/emulation.hpp"

#include <sys/utsname.h>

#include <algorithm>

#include "support/base/error.hpp"

namespace shapefuzz {

std::span<const EmulatedCpu> emulated_cpus() {
  static constexpr EmulatedCpu cpus[] = {
      {"aarch64", "armv8.6-a+sve2+fp16+fp16fml+bf16+i8mm+dotprod+crypto", "arm64", 2048},
      {"riscv64", "rv64gcv_zba_zbb_zfh_zvfh", "riscv64", 1024}};
  return cpus;
}

const EmulatedCpu& emulated_cpu(std::string_view name) {
  const auto found = std::ranges::find(emulated_cpus(), name, &EmulatedCpu::name);
  SHAPEFUZZ_ASSERT(found != emulated_cpus().end());
  return *found;
}

bool EmulatedCpu::is_this_machines() const {
  utsname machine = {};
  uname(&machine);
  return std::string_view(name) == machine.machine;
}

Command EmulatedCpu::command(int vector_bits) const {
  if (name == std::string_view("aarch64"))
    return {emulator(), "-cpu",
            fmt::format("max,pauth-impdef=on,sve-default-vector-length={}", vector_bits / 8)};
  // qemu has had a RISC-V CPU with every extension since version 8.2.
  static const bool has_max =
      run_command({emulator(), "-cpu", "help"}).output.find("max\n") != std::string::npos;
  // Real CPUs may leave anything in the elements that RVV calls agnostic.
  return {emulator(), "-cpu",
          fmt::format("{},vlen={},rvv_ta_all_1s=true,rvv_ma_all_1s=true",
                      has_max ? "max" : "rv64,v=true,vext_spec=v1.0,Zfh=true", vector_bits)};
}

std::string EmulatedCpu::remedy() const {
  return fmt::format(
      "On Debian or Ubuntu, install qemu-user and g++-{}, or in place of that, libstdc++-12-dev-{}-cross.",
      triple(), package_suffix);
}

}  // namespace shapefuzz
