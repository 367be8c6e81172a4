// Runs scenarios as the engine runs kernels.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "tests/cudasim/scenario.hpp"

namespace shapefuzz::scenarios {

enum class Copy : std::uint8_t { plain, traced };

// Both copies of the module are loaded, as in a worker.
const std::vector<Scenario>& all_scenarios(Copy copy = Copy::plain);
// The same, as PTX. They are built only if the toolkit has nvcc.
const std::vector<Scenario>& scenarios_from_nvcc();
const Scenario& scenario_named(std::string_view name);

// A fault or a missing feature writes its report to standard error, and ends the process.
void run(const Scenario& scenario, std::uint64_t schedule = 0);

}  // namespace shapefuzz::scenarios
