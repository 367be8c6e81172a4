// Names the calls that stand for the registers of a wgmma until check_product_registers replaces
// them.
#pragma once

namespace shapefuzz::cudasim {

// Takes an accumulator's new value and the wgmma's ticket, and returns the value.
constexpr const char* product_result_marker = "cudasim_product_result";
// Each of these takes a register that the next wgmma reads: one of A, or an accumulator.
constexpr const char* product_factor_marker = "cudasim_product_factor";
constexpr const char* product_sum_marker = "cudasim_product_sum";

}  // namespace shapefuzz::cudasim
