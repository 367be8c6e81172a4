// Floats of 8 and 4 bits convert as they do in ml_dtypes.

#include <gmock/gmock.h>

#include <fstream>
#include <shapefuzz/float_bits.hpp>

#include "core/tensor/dtypes.hpp"
#include "support/os/files.hpp"
#include "support/os/process.hpp"

namespace shapefuzz {
namespace {

bool is_same(double a, double b) {
  return std::isnan(a) ? std::isnan(b) : a == b && std::signbit(a) == std::signbit(b);
}

TEST(SmallFloats, ConvertAsInMlDtypes) {
  const Path packages = SHAPEFUZZ_SOURCE_DIR "/.deps/onnx-1.24.0/python";
  if (!std::filesystem::exists(packages) && std::getenv("CI") == nullptr)
    GTEST_SKIP() << "./dev test fetches ml_dtypes";
  const ScratchFolder scratch;
  const Path table = scratch.path() / "table.txt";
  const Path script = SHAPEFUZZ_SOURCE_DIR "/tests/oracles/ml_dtypes_table.py";
  const CommandResult result =
      run_command({"sh", "-c", R"(PYTHONPATH=$0 python3 "$1" >"$2")", packages, script, table});
  ASSERT_EQ(result.exit_code, 0) << result.output;
  std::ifstream lines(table);
  std::map<std::string, int> counts;
  std::string name, direction, text;
  for (unsigned bits = 0; lines >> name >> direction >> text >> bits; ++counts[direction]) {
    const DType dtype = dtype_named(name).value();
    const double value = std::strtod(text.c_str(), nullptr);
    const double ours = direction == "read" ? value : round_to(dtype, value);
    ASSERT_TRUE(is_same(ours, float_value(dtype, bits)))
        << name << " " << direction << " " << text << " " << bits;
  }
  EXPECT_EQ(counts["read"], 3 * 256 + 16);
  EXPECT_GT(counts["round"], 1'000'000);
}

}  // namespace
}  // namespace shapefuzz
