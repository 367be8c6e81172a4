// The one header that an operator's file includes. docs/extending.md has an example.
#pragma once

#include "oracles/framework/formula.hpp"
#include "oracles/framework/operator.hpp"
#include "oracles/framework/shape_rules.hpp"
#include "oracles/framework/tabulate.hpp"
