// Draws a report's pictures as SVG. Each function returns "" if there is nothing to draw. Marks
// differ in shape as well as in colour.
#pragma once

#include "core/finding/results.hpp"

namespace shapefuzz {

// Draws a grid of the shapes that were tried, marked as passing or failing.
std::string shapes_picture(const ShapeMap& map);

// Draws which elements are wrong, in the first wrong output of the smallest case.
std::string output_picture(const Finding& finding);

// Draws coverage over time, small enough for a row of a table.
std::string coverage_picture(const std::vector<CoveragePoint>& points);

}  // namespace shapefuzz
