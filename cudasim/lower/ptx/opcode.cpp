#include "cudasim/lower/ptx/opcode.hpp"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <cstdio>
#include <map>

#include "cudasim/lower/ptx/parser.hpp"

namespace shapefuzz::cudasim {
namespace {

template <class Meaning>
using Words = std::map<std::string_view, Meaning>;

const Words<Opcode> opcodes = {{"add", Opcode::add},
                               {"sub", Opcode::subtract},
                               {"mul", Opcode::multiply},
                               {"mad", Opcode::multiply_add},
                               {"fma", Opcode::multiply_add},
                               {"div", Opcode::divide},
                               {"abs", Opcode::absolute},
                               {"neg", Opcode::negate},
                               {"min", Opcode::minimum},
                               {"max", Opcode::maximum},
                               {"setp", Opcode::test},
                               {"set", Opcode::set},
                               {"cvt", Opcode::convert},
                               {"rcp", Opcode::reciprocal},
                               {"sqrt", Opcode::square_root},
                               {"rsqrt", Opcode::reciprocal_square_root},
                               {"ex2", Opcode::exp2},
                               {"lg2", Opcode::log2},
                               {"sin", Opcode::sine},
                               {"cos", Opcode::cosine},
                               {"tanh", Opcode::tanh},
                               {"rem", Opcode::remainder},
                               {"and", Opcode::bit_and},
                               {"or", Opcode::bit_or},
                               {"xor", Opcode::bit_xor},
                               {"not", Opcode::bit_not},
                               {"shl", Opcode::shift_left},
                               {"shr", Opcode::shift_right},
                               {"shf", Opcode::funnel_shift},
                               {"popc", Opcode::population_count},
                               {"clz", Opcode::leading_zeros},
                               {"brev", Opcode::reverse_bits},
                               {"bfind", Opcode::find_highest_bit},
                               {"fns", Opcode::find_nth_bit},
                               {"bfe", Opcode::extract_field},
                               {"bfi", Opcode::insert_field},
                               {"bmsk", Opcode::bit_mask},
                               {"lop3", Opcode::lookup_logic},
                               {"prmt", Opcode::permute_bytes},
                               {"sad", Opcode::absolute_difference},
                               {"inc", Opcode::increment},
                               {"dec", Opcode::decrement},
                               {"dp2a", Opcode::dot_product},
                               {"dp4a", Opcode::dot_product}};

// In PTX, each of these names is followed by its number of lanes, as in vadd4.
const Words<Opcode> packed_opcodes = {
    {"vadd", Opcode::add},      {"vsub", Opcode::subtract},
    {"vmin", Opcode::minimum},  {"vmax", Opcode::maximum},
    {"vavrg", Opcode::average}, {"vabsdiff", Opcode::absolute_difference},
    {"vset", Opcode::test}};

const Words<Scalar> scalars = {
    {"pred", Scalar::u8},   {"b8", Scalar::u8},     {"b16", Scalar::u16},     {"b32", Scalar::u32},
    {"b64", Scalar::u64},   {"u8", Scalar::u8},     {"u16", Scalar::u16},     {"u32", Scalar::u32},
    {"u64", Scalar::u64},   {"s8", Scalar::s8},     {"s16", Scalar::s16},     {"s32", Scalar::s32},
    {"s64", Scalar::s64},   {"f16", Scalar::f16},   {"bf16", Scalar::bf16},   {"f32", Scalar::f32},
    {"f64", Scalar::f64},   {"f16x2", Scalar::f16}, {"bf16x2", Scalar::bf16}, {"tf32", Scalar::f32},
    {"e4m3", Scalar::e4m3}, {"e5m2", Scalar::e5m2}};

const Words<Modifier> modifiers = {{"ftz", Modifier::flush_subnormals},
                                   {"sat", Modifier::saturate},
                                   {"relu", Modifier::relu},
                                   {"NaN", Modifier::propagate_nan},
                                   {"approx", Modifier::approximate},
                                   {"hi", Modifier::high},
                                   {"wide", Modifier::wide},
                                   {"clamp", Modifier::clamp},
                                   {"l", Modifier::left},
                                   {"shiftamt", Modifier::shift_amount},
                                   {"add", Modifier::accumulate}};

using namespace outcome;
const Words<int> comparisons = {{"eq", equal},
                                {"ne", less | greater},
                                {"lt", less},
                                {"le", less | equal},
                                {"gt", greater},
                                {"ge", greater | equal},
                                {"lo", less},
                                {"ls", less | equal},
                                {"hi", greater},
                                {"hs", greater | equal},
                                {"num", less | equal | greater},
                                {"nan", unordered}};

std::uint8_t take_comparison(PtxOpcode& opcode) {
  for (const auto& [word, outcomes] : comparisons) {
    if (opcode.take(word)) return outcomes;
    if (opcode.take(std::string(word) + "u")) return outcomes | unordered;
  }
  throw UnsupportedPtx();
}

Instruction instruction_named(std::string_view name) {
  if (const auto found = opcodes.find(name); found != opcodes.end()) {
    const std::uint8_t lanes = found->second == Opcode::dot_product ? name[2] - '0' : 1;
    return {.opcode = found->second, .lanes = lanes};
  }
  const auto found = packed_opcodes.find(name.substr(0, name.size() - 1));
  if (found == packed_opcodes.end() || (name.back() != '2' && name.back() != '4'))
    throw UnsupportedPtx();
  return {.opcode = found->second, .lanes = static_cast<std::uint8_t>(name.back() - '0')};
}

}  // namespace

PtxOpcode::PtxOpcode(std::string_view text) {
  const auto [name, rest] = llvm::StringRef(text).split('.');
  name_ = name.str();
  for (const llvm::StringRef word : llvm::split(rest, '.')) {
    if (!word.empty()) words_.push_back(word.str());
  }
}

bool PtxOpcode::take(std::string_view word) { return std::erase(words_, word) != 0; }

std::optional<int> PtxOpcode::take_one_of(std::initializer_list<std::string_view> choices) {
  const auto* found = std::ranges::find_if(choices, [&](auto word) { return take(word); });
  if (found == choices.end()) return std::nullopt;
  return found - choices.begin();
}

void PtxOpcode::drop(std::initializer_list<std::string_view> words) {
  for (const std::string_view word : words) take(word);
}

void PtxOpcode::drop_cache_hints() {
  drop({"ca", "cg", "cs", "lu", "cv", "nc", "wb", "wt"});
  std::erase_if(words_, [](const std::string& word) {
    return word.starts_with("L1::") || word.starts_with("L2::");
  });
}

bool PtxOpcode::take_space_is_shared() {
  drop({"global", "local", "const", "param"});
  return take_one_of({"shared", "shared::cta", "shared::cluster"}).has_value();
}

Scope PtxOpcode::take_scope() {
  drop({"gpu", "sys", "gl"});
  return take("cta") ? Scope::block : take("cluster") ? Scope::cluster : Scope::device;
}

std::optional<Fp8Format> PtxOpcode::find_fp8_format() const {
  if (std::ranges::count(words_, "e4m3x2") != 0) return Fp8Format::e4m3;
  if (std::ranges::count(words_, "e5m2x2") != 0) return Fp8Format::e5m2;
  return std::nullopt;
}

MatrixProduct PtxOpcode::take_matrix_shape() {
  MatrixProduct shape;
  const auto is_shape = [&](const std::string& word) {
    // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): the count is checked.
    return std::sscanf(word.c_str(), "m%hhun%huk%hhu", &shape.m, &shape.n, &shape.k) >= 2;
  };
  if (std::erase_if(words_, is_shape) == 0) throw UnsupportedPtx();
  return shape;
}

std::optional<PtxOpcode::Type> PtxOpcode::take_type() {
  const auto word = std::ranges::find_if(words_, [](auto& each) { return scalars.contains(each); });
  if (word == words_.end()) return std::nullopt;
  const Type type = {scalars.at(*word), word->ends_with("x2") ? 2 : 1};
  words_.erase(word);
  return type;
}

PtxOpcode::Type PtxOpcode::require_type() {
  if (const auto type = take_type()) return *type;
  throw UnsupportedPtx();
}

Instruction PtxOpcode::take_arithmetic(std::string_view name) {
  Instruction instruction = instruction_named(name);
  const bool is_packed = name.starts_with('v');
  const Type result = require_type();
  const Type source = take_type().value_or(result);
  instruction.type = result.scalar;
  instruction.source = source.scalar;
  instruction.lanes = std::max<int>({instruction.lanes, result.lanes, source.lanes});
  // The runtime has one type for both operands of a packed instruction.
  const Type other = name.starts_with("vset") ? result : take_type().value_or(source);
  if (is_packed && other.scalar != source.scalar) throw UnsupportedPtx();

  if (instruction.opcode == Opcode::test || instruction.opcode == Opcode::set) {
    instruction.outcomes = take_comparison(*this);
    if (instruction.opcode == Opcode::set && is_float(result.scalar) && !is_float(source.scalar)) {
      throw UnsupportedPtx();
    }
  }
  const auto to_integral = take_one_of({"rni", "rzi", "rmi", "rpi"});
  if (to_integral) instruction.add(Modifier::to_integral);
  instruction.rounding = static_cast<Rounding>(
      to_integral ? *to_integral : take_one_of({"rn", "rz", "rm", "rp"}).value_or(0));
  for (const auto& [word, modifier] : modifiers) {
    if (take(word)) instruction.add(modifier);
  }
  drop({"lo", "wrap", "r", "full", "noftz"});
  finish();
  return instruction;
}

void PtxOpcode::finish() const {
  if (!words_.empty()) throw UnsupportedPtx();
}

}  // namespace shapefuzz::cudasim
