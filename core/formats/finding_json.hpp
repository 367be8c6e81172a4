// Converts failures and rules to and from JSON, for findings.json and for messages between
// processes.
#pragma once

#include "core/finding/finding.hpp"
#include "support/text/json.hpp"

namespace shapefuzz {

Json json_of(const Frame& frame);
Json json_of(const Failure& failure);
Json json_of(const Rule& rule);
Json json_of(const Scope& scope);

Frame frame_from(const JsonField& field);
Failure failure_from(const JsonField& field);
Rule rule_from(const JsonField& field);
Scope scope_from(const JsonField& field);

}  // namespace shapefuzz
