#include "core/formats/case_json.hpp"

#include <strings.h>

#include "core/formats/element_count.hpp"
#include "support/base/error.hpp"

namespace shapefuzz {
namespace {

constexpr int case_version = 1;
// The limit on the length of a list of tensors, of earlier calls, or of an attribute's integers.
constexpr std::size_t max_items = 1 << 16;
// A stride this large is possible only on an axis of size 0 or 1. The limit keeps it from
// overflowing a kernel's arithmetic.
constexpr int64_t max_stride = INT32_MAX;

std::vector<int64_t> list_of(std::span<const int64_t> values) {
  return {values.begin(), values.end()};
}

std::optional<double> special_named(const std::string& text) {
  const auto is = [&](const char* word) { return strcasecmp(text.c_str(), word) == 0; };
  if (is("nan")) return NAN;
  if (is("inf") || is("+inf") || is("infinity")) return INFINITY;
  if (is("-inf") || is("-infinity")) return -INFINITY;
  return std::nullopt;
}

Json json_of(const Attribute& value) {
  switch (type_of(value)) {
    case AttributeType::integer: return std::get<int64_t>(value);
    case AttributeType::real: {
      const std::string text = to_text(value);
      return std::isfinite(std::get<double>(value)) ? Json(std::strtod(text.c_str(), nullptr))
                                                    : Json(text);
    }
    case AttributeType::text: {
      // A word such as "inf" would otherwise be read back as a number.
      const std::string word = std::get<Name>(value).str();
      return special_named(word) ? Json{{"word", word}} : Json(word);
    }
    case AttributeType::integers: return list_of(std::get<Buffer<int64_t>>(value));
  }
}

template <class Value>
Json json_of_names(const NameMap<Value>& values) {
  Json object = Json::object();
  for (const auto& [name, value] : values) object[name.str()] = json_of(Attribute(value));
  return object;
}

double real_from(const JsonField& field, DType dtype) {
  if (field.value().is_string()) {
    const std::optional<double> special = special_named(field.text());
    if (!special)
      field.refuse("the only strings that are numbers are \"nan\", \"inf\" and \"-inf\"");
    const Specials specials = info_of(dtype).specials;
    if (specials == Specials::none || (specials == Specials::nan && std::isinf(*special)))
      field.refuse(fmt::format("{} has no {}", name_of(dtype), *special));
    return *special;
  }
  if (info_of(dtype).is_only_an_exponent() && field.number() <= 0)
    field.refuse(fmt::format("{} holds only numbers above 0", name_of(dtype)));
  const double rounded = round_to(dtype, field.number());
  const bool has_saturated = info_of(dtype).specials == Specials::none &&
                             std::fabs(field.number()) > format_of(dtype).largest;
  if (!std::isfinite(rounded) || has_saturated)
    field.refuse(fmt::format("{} is too large for {}", field.number(), name_of(dtype)));
  return rounded;
}

void read_element(const JsonField& field, Tensor& tensor, int64_t position) {
  if (is_float(tensor.dtype)) return tensor.set_real(position, real_from(field, tensor.dtype));
  if (tensor.dtype == DType::boolean && field.value().is_boolean()) {
    return tensor.set_integer(position, field.value().get<bool>() ? 1 : 0);
  }
  if (!range_of(tensor.dtype).contains(field.integer())) {
    field.refuse(fmt::format("{} does not fit in {}", field.integer(), name_of(tensor.dtype)));
  }
  tensor.set_integer(position, field.integer());
}

// Reads a tensor's values from binary data, from a flat list, or from one value that fills the
// tensor.
void read_values(const JsonField& field, Tensor& tensor) {
  const int64_t size = tensor.size();
  if (field.value().is_array() && field.length() != size) {
    field.refuse(fmt::format("{} needs a flat list of {} values, and this one has {}",
                             to_text(tensor), size, field.length()));
  }
  tensor.allocate();
  if (field.value().is_binary()) {
    const auto bytes = std::as_bytes(std::span(field.value().get_binary()));
    std::copy(bytes.begin(), bytes.end(), tensor.element(0));
  } else if (field.value().is_array()) {
    for (int64_t position = 0; position < size; ++position)
      read_element(field.at(position), tensor, position);
  } else if (field.value().is_object()) {
    field.allow_only({"repeat"});
    const auto count = static_cast<int64_t>(field["repeat"].length());
    if (count == 0) field["repeat"].refuse("it needs at least one value");
    Tensor pattern = Tensor::declared(tensor.dtype, {count});
    read_values(field["repeat"], pattern);
    std::ranges::copy(repeated(pattern, tensor.shape).bytes(), tensor.element(0));
  } else {
    Tensor fill = Tensor::unset(tensor.dtype, {});
    read_element(field, fill, 0);
    if (size > 0) tensor.copy_element(0, fill, 0);
    for (int64_t filled = 1; filled < size; filled *= 2)
      std::copy(tensor.element(0), tensor.element(std::min(filled, size - filled)),
                tensor.element(filled));
  }
}

// Returns the field, after checking that it is a list of at most `max_items` items.
JsonField short_list(JsonField field) {
  if (field.length() > max_items)
    field.refuse(fmt::format("above the limit of {} items", max_items));
  return field;
}

Shape dims_from(const JsonField& field) {
  if (field.length() > max_rank)
    field.refuse(fmt::format("the rank is above the limit of {}", max_rank));
  const Shape dims = Shape::of(field.integers());
  if (std::any_of(dims.begin(), dims.end(), [](int64_t dim) { return dim < 0; })) {
    field.refuse("none of these can be negative");
  }
  return dims;
}

Layout layout_from(const JsonField& field) {
  Layout layout;
  if (field.has("offset")) layout.offset = field["offset"].integer_within(0, max_elements);
  if (!field.has("strides")) return layout;
  layout.strides = dims_from(field["strides"]);
  for (const JsonField& stride : field["strides"].items()) stride.integer_within(0, max_stride);
  return layout;
}

void write_layout(const Layout& layout, Json& object) {
  if (layout.strides.rank() > 0) object["strides"] = list_of(layout.strides);
  if (layout.offset != 0) object["offset"] = layout.offset;
}

void read_layout(const JsonField& field, Tensor& tensor) {
  tensor.layout = layout_from(field);
  if (!field.has("strides")) return;
  const JsonField strides = field["strides"];
  if (tensor.layout.strides.rank() != tensor.rank())
    strides.refuse("there must be one for each dim");
  if (tensor.extent() > max_elements) {
    strides.refuse(fmt::format("they reach past the limit of {} elements", max_elements));
  }
  if (!tensor.is_free_of_overlap()) strides.refuse("they make elements overlap or interleave");
}

// Reads a tensor's type, shape and layout, without allocating its values.
Tensor declared_in(const JsonField& field) {
  field.allow_only({"dtype", "shape", "strides", "offset", "values"});
  const std::string dtype_name = field["dtype"].text();
  const std::optional<DType> dtype = dtype_named(dtype_name);
  if (!dtype)
    field["dtype"].refuse(
        fmt::format("unknown type '{}'; {}", dtype_name, suggest_dtype(dtype_name)));

  Tensor tensor = Tensor::declared(*dtype, dims_from(field["shape"]));
  if (!is_within_limits(tensor.shape)) {
    field["shape"].refuse(fmt::format("above the limit of {} elements", max_elements));
  }
  read_layout(field, tensor);
  return tensor;
}

// Counts a case's elements, and refuses too many. This is done before any is allocated, since one
// bare value can fill a tensor, so a short file can ask for a lot of memory.
int64_t elements_in(const JsonField& field) {
  field.check_version(case_version);
  int64_t elements = 0;
  for (const char* key : {"inputs", "outputs", "earlier"}) {
    if (!field.has(key)) continue;
    for (const JsonField& item : short_list(field[key]).items()) {
      if (item.value().is_null()) continue;
      elements += key == std::string_view("earlier") ? elements_in(item) : declared_in(item).size();
      if (elements > max_elements_in_all)
        item.refuse(
            fmt::format("the case is above the limit of {} elements in all", max_elements_in_all));
    }
  }
  return elements;
}

// Reads an attribute with the type that its JSON suggests. The operator later converts between
// integers and reals, since only it knows the right type.
Attribute attribute_from(const JsonField& field) {
  const Json& value = field.value();
  if (value.is_boolean()) return int64_t{value.get<bool>()};
  if (value.is_number_integer()) return field.integer();
  if (value.is_array()) {
    const std::vector<int64_t> values = short_list(field).integers();
    return Buffer<int64_t>(values.begin(), values.end());
  }
  if (value.is_object()) return Name::of(field["word"].text());
  if (value.is_string() && !special_named(field.text())) return Name::of(field.text());
  return real_from(field, DType::f32);
}

NameMap<int64_t> named_integers(const JsonField& parent, const std::string& key) {
  NameMap<int64_t> values;
  if (!parent.has(key)) return values;
  for (const std::string& name : parent[key].keys())
    values.set(Name::of(name), parent[key][name].integer());
  return values;
}

NameMap<Attribute> named_attributes(const JsonField& parent, const std::string& key) {
  return parent.has(key) ? attributes_from(parent[key]) : NameMap<Attribute>();
}

// Reads a case whose version and size elements_in() has already checked.
Case counted_case_from(const JsonField& field) {
  field.allow_only({"version", "op", "attrs", "inputs", "output_layouts", "symbols", "variants",
                    "schedule", "earlier", "outputs", "comment"});
  Case c{.op = Name::of(field["op"].text()),
         .attrs = named_attributes(field, "attrs"),
         .symbols = named_integers(field, "symbols"),
         .variants = named_attributes(field, "variants"),
         .schedule = field.has("schedule") ? field["schedule"].integer() : 0};

  for (const JsonField& input : field["inputs"].items()) {
    c.inputs.emplace_back();
    if (!input.value().is_null()) c.inputs.back() = tensor_from(input);
  }
  if (field.has("output_layouts")) {
    std::size_t output = 0;
    for (const JsonField& layout : short_list(field["output_layouts"]).items()) {
      layout.allow_only({"strides", "offset"});
      c.set_output_layout(output++, layout_from(layout));
    }
  }
  if (field.has("outputs")) {
    for (const JsonField& output : field["outputs"].items())
      c.outputs.push_back(tensor_from(output));
  }
  if (field.has("earlier")) {
    for (const JsonField& call : field["earlier"].items())
      c.earlier.push_back(counted_case_from(call));
  }
  return c;
}

}  // namespace

Json json_of(const Tensor& tensor) {
  Json object = {{"dtype", name_of(tensor.dtype)}, {"shape", list_of(tensor.shape)}};
  write_layout(tensor.layout, object);
  const auto bytes = tensor.as<std::uint8_t>();
  object["values"] = Json::binary({bytes.begin(), bytes.end()});
  return object;
}

Json json_of(const Case& c) {
  Json object = {{"version", case_version},
                 {"op", c.op.str()},
                 {"attrs", json_of_names(c.attrs)},
                 {"inputs", Json::array()}};

  for (const std::optional<Tensor>& input : c.inputs)
    object["inputs"].push_back(input ? json_of(*input) : Json());
  for (const Layout& layout : c.output_layouts)
    write_layout(layout, object["output_layouts"].emplace_back(Json::object()));
  if (!c.symbols.empty()) object["symbols"] = json_of_names(c.symbols);
  if (!c.variants.empty()) object["variants"] = json_of_names(c.variants);
  if (c.schedule != 0) object["schedule"] = c.schedule;
  for (const Case& call : c.earlier) object["earlier"].push_back(json_of(call));
  for (const Tensor& output : c.outputs) object["outputs"].push_back(json_of(output));
  return object;
}

Json json_of(const NameMap<Attribute>& values) { return json_of_names(values); }

NameMap<Attribute> attributes_from(const JsonField& field) {
  NameMap<Attribute> values;
  for (const std::string& name : field.keys()) {
    if (field.has(name)) values.set(Name::of(name), attribute_from(field[name]));
  }
  return values;
}

Tensor tensor_from(const JsonField& field) {
  Tensor tensor = declared_in(field);
  if (tensor.size() > 0 || field.has("values")) read_values(field["values"], tensor);
  return tensor;
}

Case case_from(const JsonField& field) {
  elements_in(field);
  return counted_case_from(field);
}

}  // namespace shapefuzz
