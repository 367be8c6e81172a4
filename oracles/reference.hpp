// Includes the parts of the framework that every operator's file needs. docs/extending.md shows how
// to write an operator.
#pragma once

#include "oracles/framework/formula.hpp"
#include "oracles/framework/operator.hpp"
#include "oracles/framework/shape_rules.hpp"
#include "oracles/framework/tabulate.hpp"
