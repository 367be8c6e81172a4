// Lowers loops, branches and calls to jumps, and assertions to checks. A call is inlined.

#include "tritonsim/builder.hpp"
#include "tritonsim/memory.hpp"

namespace shapefuzz::tritonsim {
namespace {

void lower_if(Builder& builder, const Operation& op) {
  const Label otherwise = new_label(), end = new_label();
  builder.jump_unless(builder.operand(0), otherwise);
  const Values results = builder.define(op.results);
  builder.copy(builder.lower_block(op.regions[0][0]), results);
  builder.jump(end);
  builder.place(otherwise);
  if (!op.regions[1].empty()) builder.copy(builder.lower_block(op.regions[1][0]), results);
  builder.place(end);
  builder.alias(op.results, results);
}

void lower_for(Builder& builder, const Operation& op) {
  const Values operands = builder.operands();
  const Block& body = op.regions[0][0];
  const Values arguments = builder.define(body.arguments);
  const Value &index = arguments[0], &limit = operands[1], &step = operands[2];
  const std::span carried = std::span(arguments).subspan(1);
  builder.note_steering(std::span(operands).first(3));
  builder.copy(std::span(operands).first(1), {&index, 1});
  builder.copy(std::span(operands).subspan(3), carried);

  const Label start = new_label(), end = new_label();
  const IntegerWidth width(index.type.dtype);
  builder.place(start);
  builder.emit([=, is_unsigned = op.flag("unsignedCmp")](Program& program) {
    const std::int64_t at = program[index]->integer, last = program[limit]->integer;
    if (is_unsigned ? width.as_unsigned(at) >= width.as_unsigned(last) : at >= last)
      program.next_step = *end;
  });
  builder.copy(builder.lower_block(body), carried);
  builder.emit([=](Program& program) {
    std::int64_t& at = program[index]->integer;
    at = width.wrap(static_cast<std::uint64_t>(at) + program[step]->integer);
    program.next_step = *start;
  });
  builder.place(end);
  builder.alias(op.results, carried);
}

// Whether the operation reads memory that another program may be about to change.
bool polls(const Operation& op) {
  if (op.name.starts_with("tt.atomic") || op.flag("isVolatile")) return true;
  for (const Region& region : op.regions) {
    for (const Block& block : region) {
      if (std::ranges::any_of(block.operations, polls)) return true;
    }
  }
  return false;
}

void lower_while(Builder& builder, const Operation& op) {
  const Block &test = op.regions[0][0], &body = op.regions[1][0];
  const Values initial = builder.operands();
  const Values carried = builder.define(test.arguments);
  builder.copy(initial, carried);

  const Label start = new_label(), end = new_label();
  builder.place(start);
  const Values passed = builder.lower_block(test);
  const std::span results = std::span(passed).subspan(1);
  builder.jump_unless(passed[0], end);
  builder.alias(body.arguments, results);
  builder.copy(builder.lower_block(body), carried);
  if (polls(op)) builder.emit([](Program& program) { program.is_waiting = true; });
  builder.jump(start);
  builder.place(end);
  // The loop may have taken a lock. Only if other programs run now does it show whether that
  // keeps them out.
  if (polls(op)) builder.emit([](Program& program) { program.is_waiting = program.takes_turns; });
  builder.alias(op.results, results);
}

void lower_call(Builder& builder, const Operation& op) {
  const Values arguments = builder.operands(), results = builder.define(op.results);
  const Operation& function = builder.function(op.text("callee"));
  builder.in_new_scope([&] { lower_function(builder, function, arguments, results); });
}

void lower_assertion(Builder& builder, const Operation& op) {
  const Value condition = builder.operand(0);
  builder.note_steering({&condition, 1});
  const bool is_assumption = op.name != "tt.assert";
  const std::string message = is_assumption ? "the condition of tl.assume is false"
                                            : "a device assertion failed: " + op.text("message");
  builder.emit([=](Program& program) {
    const Lane* lanes = program[condition];
    if (std::any_of(lanes, lanes + program.count(condition), [](Lane x) { return x.integer == 0; }))
      program.fault(is_assumption ? DeviceFault::Kind::undefined : DeviceFault::Kind::crash,
                    message);
  });
}

}  // namespace

// A function has several blocks if it returns early.
void lower_function(Builder& builder, const Operation& function, const Values& arguments,
                    const Values& results) {
  struct Destination {
    Label label = new_label();
    Values arguments;
  };
  const Region& blocks = function.regions[0];
  std::map<std::string, Destination> destinations;
  builder.alias(blocks[0].arguments, arguments);
  for (const Block& block : std::span(blocks).subspan(1))
    destinations[block.label].arguments = builder.define(block.arguments);

  const Destination exit{.arguments = results};
  const auto go_to = [&](const Destination& destination, std::span<const Value> values) {
    builder.copy(values.first(destination.arguments.size()), destination.arguments);
    builder.jump(destination.label);
  };
  for (const Block& block : blocks) {
    builder.place(destinations[block.label].label);
    const Values passed = builder.lower_block(block);
    const std::vector<std::string>& successors = block.operations.back().successors;
    if (successors.size() < 2) {
      go_to(successors.empty() ? exit : destinations.at(successors[0]), passed);
      continue;
    }
    const Destination& taken = destinations.at(successors[0]);
    const Label otherwise = new_label();
    builder.jump_unless(passed[0], otherwise);
    go_to(taken, std::span(passed).subspan(1));
    builder.place(otherwise);
    go_to(destinations.at(successors[1]), std::span(passed).subspan(1 + taken.arguments.size()));
  }
  builder.place(exit.label);
}

void add_control_flow(Lowerings& table) {
  table["scf.if"] = lower_if;
  table["scf.for"] = lower_for;
  table["scf.while"] = lower_while;
  table["tt.call"] = lower_call;
  table["tt.assert"] = table["llvm.intr.assume"] = lower_assertion;
  // What thousands of cases print would be read by nobody.
  table["tt.print"] = [](Builder&, const Operation&) {};
}

}  // namespace shapefuzz::tritonsim
