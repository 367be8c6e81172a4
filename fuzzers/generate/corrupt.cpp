#include "fuzzers/generate/corrupt.hpp"

namespace shapefuzz {
namespace {

void corrupt_shape(Shape& shape, Choices& choose) {
  // The changes are, by number: a dim off by one, a dim of 0, an axis removed, an axis added, and a
  // scalar.
  const int change = shape.rank() == 0 ? 3 : choose.weighted({5, 2, 2, 1, 1});
  const auto axis = static_cast<int>(choose.integer(0, shape.rank() - 1));
  if (change == 0) shape[axis] += shape[axis] > 0 && choose.chance(50) ? -1 : 1;
  if (change == 1) shape[axis] = 0;
  if (change == 2) shape = shape.without(axis);
  // Adding an axis to a higher rank could take an output past `max_rank`.
  if (change == 3 && shape.rank() < 3) shape.push_back(choose.integer(1, 2));
  if (change == 4) shape = {};
}

int64_t out_of_range_axis(int rank, Choices& choose) {
  return choose.one_of<int64_t>({rank, -rank - 1, rank + 1, 1000, -1000});
}

// Adds an item to the list, removes one, or replaces one with a value that is likely to be invalid.
void corrupt_list(Buffer<int64_t>& list, bool is_axis, int rank, Choices& choose) {
  if (list.empty() || choose.chance(25)) {
    list.empty() || (list.size() < 3 && choose.chance(50)) ? list.push_back(1) : list.pop_back();
    return;
  }
  int64_t& item = list[choose.integer(0, static_cast<int64_t>(list.size()) - 1)];
  const int64_t next = item == INT64_MAX ? 0 : item + 1;
  item = is_axis ? out_of_range_axis(rank, choose) : choose.one_of<int64_t>({next, 0, -1, -2});
}

}  // namespace

void corrupt(const Operator& op, Case& c, Choices& choose) {
  const int rank = c.input(0).rank();
  Buffer<const AttributeDefinition*> attributes;
  for (const AttributeDefinition& definition : op.attributes) {
    const bool is_list = definition.type == AttributeType::integers;
    if ((definition.is_axis || is_list) && c.has_attr(definition.name))
      attributes.push_back(&definition);
  }
  const int64_t chosen =
      choose.integer(0, static_cast<int64_t>(c.inputs.size() + attributes.size()) - 1);

  if (chosen >= c.inputs.size()) {
    const AttributeDefinition& definition = *attributes[chosen - c.inputs.size()];
    Attribute value = *c.attrs.find(definition.name);
    if (auto* list = std::get_if<Buffer<int64_t>>(&value)) {
      corrupt_list(*list, definition.is_axis, rank, choose);
    } else {
      value = out_of_range_axis(rank, choose);
    }
    c.attrs.set(definition.name, std::move(value));
    return;
  }
  if (!c.has_input(chosen)) return;
  Tensor& tensor = c.input(chosen);
  const InputDefinition& definition = op.input_at(chosen, c.inputs.size());
  if (definition.parameter == Parameter::none) {
    corrupt_shape(tensor.shape, choose);
  } else if (definition.parameter == Parameter::list) {
    Buffer<int64_t> list = tensor.integers();
    corrupt_list(list, definition.is_axis, rank, choose);
    tensor = Tensor::list(list, tensor.dtype);
  } else if (definition.is_axis) {
    tensor.set_integer(0, out_of_range_axis(rank, choose));
  }
}

}  // namespace shapefuzz
