// Brings version 1 of findings.json up to date as it is read. The wordings here are those that
// version 1 was written with, so they must not follow changes to today's messages.
#pragma once

#include "core/finding/finding.hpp"

namespace shapefuzz {

// Version 1 named a feature by its English wording, and a dtype or a word by its number.
Clause migrate_clause(Clause clause);

// For a finding with no scopes: one from version 1, or one that a person wrote.
void add_missing_scopes(Finding& finding);

}  // namespace shapefuzz
