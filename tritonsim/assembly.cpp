// Lowers tl.inline_asm_elementwise. One run of the assembly takes `pack` elements of each operand,
// and those of under 32 bits share registers, with the first in the lowest bits.

#include "tritonsim/builder.hpp"

namespace shapefuzz::tritonsim {
namespace {

// Where one element of a run lies among the registers.
struct Field {
  Value value;
  std::int64_t element;
  std::size_t word;
  int shift;
};

// Takes registers from `words` on, and moves that past them.
std::vector<Field> fields_of(const Values& values, std::int64_t pack, std::size_t& words) {
  std::vector<Field> fields;
  for (const Value& value : values) {
    const int bits = IntegerWidth(value.type.dtype).bits();
    const std::int64_t per_word = std::clamp<std::int64_t>(32 / bits, 1, pack);
    for (std::int64_t element = 0; element < pack; ++element) {
      if (element % per_word == 0) ++words;
      fields.push_back({value, element, words - 1, static_cast<int>(element % per_word) * bits});
    }
  }
  return fields;
}

void lower_assembly(Builder& builder, const Operation& op) {
  const Values operands = builder.operands(), results = builder.results();
  if (std::ranges::any_of(operands, [](const Value& value) { return value.type.is_pointer; }))
    builder.refuse("inline assembly that takes a pointer");

  const std::int64_t pack = op.integer("packed_element");
  const std::string constraints = op.text("constraints");
  std::size_t words = 0;
  const std::vector<Field> outputs = fields_of(results, pack, words);
  const std::vector<Field> inputs = fields_of(operands, pack, words);
  if (words != std::ranges::count(constraints, ',') + 1)
    builder.refuse("inline assembly whose constraints do not match its operands");
  Assembly run = nullptr;
  try {
    run = builder.assembler()(op.text("asm_string"), constraints);
  } catch (const Unsupported& feature) {
    builder.refuse(feature.what());
  }

  builder.emit([=](Program& program) {
    std::vector<std::uint64_t> registers(words);
    const std::int64_t count = program.count(results[0]);
    for (std::int64_t first = 0; first < count; first += pack) {
      std::ranges::fill(registers, 0);
      for (const auto& [value, element, word, shift] : inputs) {
        if (first + element < count)
          registers[word] |= bits_of(value.type.dtype, program[value][first + element]) << shift;
      }
      run(registers.data());
      for (const auto& [value, element, word, shift] : outputs) {
        const IntegerWidth width(value.type.dtype);
        if (first + element < count)
          program[value][first + element] = lane_from_bits(
              value.type.dtype,
              width.as_unsigned(static_cast<std::int64_t>(registers[word] >> shift)));
      }
    }
  });
}

}  // namespace

void add_assembly(Lowerings& table) { table["tt.elementwise_inline_asm"] = lower_assembly; }

}  // namespace shapefuzz::tritonsim
