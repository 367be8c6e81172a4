// A survey's cases as points, for the picture of where a failure occurs.

#include "fuzzers/regions/region_mapper.hpp"

namespace shapefuzz {

ShapeMap Survey::map() const {
  using enum Sighting::What;
  std::vector<std::size_t> sizes;
  for (std::size_t trait = 0; trait < traits_.size(); ++trait) {
    const auto differs = [&](const Record& record) {
      return record.traits[trait] != records_.front().traits[trait];
    };
    if (traits_[trait].scale == Trait::Scale::size && records_.front().traits[trait] != no_value &&
        std::ranges::any_of(records_, differs))
      sizes.push_back(trait);
  }
  if (sizes.empty()) return {};
  std::ranges::sort(sizes, {}, [&](std::size_t trait) {
    const auto mentions = [&](const std::vector<Clause>& clauses) {
      return std::ranges::count(clauses, traits_[trait].name, &Clause::trait) > 0;
    };
    return std::tuple(std::ranges::none_of(rule_.alternatives, mentions), traits_[trait].oddness,
                      trait);
  });
  // size(x) says nothing beside the n of x: f32[n].
  const auto second = std::ranges::find_if(sizes, [&](std::size_t trait) {
    return std::ranges::any_of(records_, [&](const Record& record) {
      return record.traits[trait] != record.traits[sizes[0]];
    });
  });
  ShapeMap map{traits_[sizes[0]].name, second == sizes.end() ? "" : traits_[*second].name};
  for (const Record& record : records_) {
    const ShapeMap::Point point{record.traits[sizes[0]],
                                second == sizes.end() ? 0 : record.traits[*second],
                                record.sighting.what == failure};
    if (point.across != no_value && point.down != no_value &&
        (point.fails || record.sighting.what == pass))
      map.points.push_back(point);
  }
  return map;
}

}  // namespace shapefuzz
