// Pictures, as SVG. Each is "" if there is nothing to draw. None relies on colour alone.
#pragma once

#include "core/finding/results.hpp"

namespace shapefuzz {

// Which of the shapes that were tried pass, and which fail.
std::string shapes_picture(const ShapeMap& map);

// Where the smallest case's first wrong output is wrong.
std::string output_picture(const Finding& finding);

// A small one, to stand in a row of a table.
std::string coverage_picture(const std::vector<CoveragePoint>& points);

}  // namespace shapefuzz
