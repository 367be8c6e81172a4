// The one header that an operator's file includes. docs/extending.md has an example.
#pragma once

#include "oracles/framework/tabulate.hpp"
