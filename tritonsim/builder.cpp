#include "tritonsim/builder.hpp"

#include <fmt/core.h>

#include <utility>

namespace shapefuzz::tritonsim {
namespace {

const Lowerings& lowerings() {
  static const Lowerings table = [] {
    Lowerings all;
    for (const auto add : {add_arithmetic, add_conversions, add_functions, add_shapes,
                           add_reductions, add_control_flow, add_accesses, add_assembly})
      add(all);
    return all;
  }();
  return table;
}

}  // namespace

const Operation& Builder::function(const std::string& name) const {
  for (const Operation& op : module_.regions.at(0).at(0).operations) {
    const bool is_entry = name.empty() && op.text("sym_visibility") == "public";
    if (!op.regions.at(0).empty() && (is_entry || op.text("sym_name") == name)) return op;
  }
  refuse(fmt::format("the function '{}'", name));
}

void Builder::refuse(const std::string& what) const {
  throw Unsupported(fmt::format("{}:{}: {} is not simulated", site_.file, site_.line, what));
}

Value Builder::allocate(const Type& type) {
  if (!type.unknown.empty()) refuse("the type " + type.unknown);
  const Value value{kernel_.value_count++, kernel_.frame_size, type.elements() * width_, type};
  kernel_.frame_size += value.lanes;
  is_pointer_.push_back(type.is_pointer);
  return value;
}

Values Builder::define(std::span<const Definition> definitions) {
  Values values;
  for (const Definition& definition : definitions)
    values.push_back(names_[definition.name] = allocate(definition.type));
  return values;
}

void Builder::alias(std::span<const Definition> definitions, std::span<const Value> values) {
  for (std::size_t index = 0; index < definitions.size(); ++index)
    (names_[definitions[index].name] = values[index]).type = definitions[index].type;
}

Value Builder::operand(std::size_t index) {
  if (index >= current_->operands.size()) return {};
  Value value = names_.at(current_->operands[index]);
  if (value.lanes < width_) {
    // A scalar from outside a reduction's function has only one lane.
    const Value single = std::exchange(value, allocate(value.type));
    kernel_.steps.push_back({[=](Program& program) {
                               std::fill_n(program[value], program.count(value), *program[single]);
                             },
                             site_});
  }
  pending_.reads.push_back(value.id);
  return value;
}

Values Builder::operands() {
  Values values;
  for (std::size_t index = 0; index < current_->operands.size(); ++index)
    values.push_back(operand(index));
  return values;
}

Value Builder::result(std::size_t index) {
  const Value value = define(std::span(current_->results).subspan(index, 1))[0];
  pending_.writes.push_back(value.id);
  pending_.lanes = std::max(pending_.lanes, value.type.elements());
  return value;
}

Values Builder::results() {
  Values values;
  for (std::size_t index = 0; index < current_->results.size(); ++index)
    values.push_back(result(index));
  return values;
}

void Builder::emit(std::function<void(Program&)> run) {
  pending_.run = std::move(run);
  pending_.site = site_;
  kernel_.steps.push_back(std::exchange(pending_, {}));
}

void Builder::copy(std::span<const Value> from, std::span<const Value> to) {
  const auto copy_one = [&](const Value& source, const Value& target) {
    if (source.id == target.id) return;
    pending_ = {.reads = {source.id}, .writes = {target.id}, .lanes = source.type.elements()};
    emit([=](Program& program) {
      std::copy_n(program[source], program.count(target), program[target]);
    });
  };
  // A source that an earlier copy would overwrite is saved first.
  Values sources(from.begin(), from.end());
  for (std::size_t index = 0; index < sources.size(); ++index) {
    if (std::ranges::count(to.first(index), from[index].id, &Value::id) > 0)
      copy_one(from[index], sources[index] = allocate(from[index].type));
  }
  for (std::size_t index = 0; index < sources.size(); ++index) copy_one(sources[index], to[index]);
}

void Builder::jump(const Label& label) {
  pending_ = {};
  emit([=](Program& program) { program.next_step = *label; });
}

void Builder::jump_unless(const Value& condition, const Label& label) {
  note_steering({&condition, 1});
  pending_ = {};
  emit([=](Program& program) {
    if (program[condition]->integer == 0) program.next_step = *label;
  });
}

void Builder::lower(const Operation& op) {
  current_ = &op;
  pending_ = {};
  if (op.site.line > 0) site_ = op.site;
  try {
    const auto found = lowerings().find(op.name);
    if (found == lowerings().end()) refuse(op.name);
    found->second(*this, op);
  } catch (const Unsupported& unsupported) {
    // The results get plain lanes, so that the rest of the kernel can still be lowered.
    for (const Definition& result : op.results)
      names_[result.name] = allocate({.dims = result.type.dims});
    emit([text = std::string(unsupported.what())](Program&) { throw Unsupported(text); });
  }
}

Values Builder::lower_block(const Block& block) {
  for (const Operation& op : std::span(block.operations).first(block.operations.size() - 1))
    lower(op);
  current_ = &block.operations.back();
  return operands();
}

void Builder::in_new_scope(const std::function<void()>& lower) {
  auto outer = std::exchange(names_, {});
  lower();
  names_ = std::move(outer);
}

void Builder::with_width(std::int64_t width, const std::function<void()>& lower) {
  const Operation* outer = current_;
  const std::int64_t outer_width = std::exchange(width_, width);
  lower();
  width_ = outer_width;
  current_ = outer;
}

void Builder::note_steering(std::span<const Value> values) {
  for (const Value& value : values) {
    if (value) steering_.push_back(value.id);
  }
}

// Marks these values, and all that they may have been computed from.
std::vector<bool> Builder::sources_of(const std::vector<int>& ids, bool only_pointers) const {
  std::vector<bool> marks(kernel_.value_count);
  for (const int id : ids) marks[id] = true;
  for (bool has_changed = true; std::exchange(has_changed, false);) {
    for (auto step = kernel_.steps.rbegin(); step != kernel_.steps.rend(); ++step) {
      if (std::ranges::none_of(step->writes, [&](int id) -> bool { return marks[id]; })) continue;
      for (const int id : step->reads) {
        if ((is_pointer_[id] || !only_pointers) && !marks[id]) marks[id] = has_changed = true;
      }
    }
  }
  return marks;
}

Kernel Builder::build() && {
  const Operation& entry = function("");
  kernel_.site = site_ = entry.site;
  kernel_.name = entry.text("sym_name");
  kernel_.parameters = entry.regions[0][0].arguments;
  kernel_.arguments = define(kernel_.parameters);
  lower_function(*this, entry, kernel_.arguments, {});
  kernel_.may_be_stored_to = sources_of(stored_to_, true);
  kernel_.may_steer = sources_of(steering_, false);
  return std::move(kernel_);
}

std::shared_ptr<const Kernel> load_kernel(const std::string& generic_ttir,
                                          const Assembler& assembler) {
  const Operation module = parse_module(generic_ttir);
  return std::make_shared<Kernel>(Builder(module, assembler).build());
}

const std::string& name_of(const Kernel& kernel) { return kernel.name; }
const std::vector<Definition>& parameters_of(const Kernel& kernel) { return kernel.parameters; }
bool uses_addresses(const Kernel& kernel) { return kernel.uses_addresses; }

}  // namespace shapefuzz::tritonsim
