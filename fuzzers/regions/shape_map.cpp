// Turns the cases that a RegionMapper has run into points, for the picture of which shapes fail.

#include "fuzzers/regions/region_mapper.hpp"

namespace shapefuzz {

ShapeMap RegionMapper::map() const {
  using enum Observation::What;
  std::vector<std::size_t> sizes;
  for (std::size_t feature = 0; feature < features_.size(); ++feature) {
    const auto differs = [&](const Record& record) {
      return record.features[feature] != records_.front().features[feature];
    };
    if (features_[feature].scale == Feature::Scale::size &&
        records_.front().features[feature] != no_value && std::ranges::any_of(records_, differs))
      sizes.push_back(feature);
  }
  if (sizes.empty()) return {};
  std::ranges::sort(sizes, {}, [&](std::size_t feature) {
    const auto mentions = [&](const std::vector<Clause>& clauses) {
      return std::ranges::count(clauses, features_[feature].key, &Clause::feature) > 0;
    };
    return std::tuple(std::ranges::none_of(rule_.alternatives, mentions),
                      features_[feature].complexity, feature);
  });
  // The second axis must differ from the first. For x: f32[n], size(x) would only repeat n.
  const auto second = std::ranges::find_if(sizes, [&](std::size_t feature) {
    return std::ranges::any_of(records_, [&](const Record& record) {
      return record.features[feature] != record.features[sizes[0]];
    });
  });
  ShapeMap map{features_[sizes[0]].key, second == sizes.end() ? "" : features_[*second].key};
  for (const Record& record : records_) {
    const ShapeMap::Point point{record.features[sizes[0]],
                                second == sizes.end() ? 0 : record.features[*second],
                                record.observation.what == failure};
    if (point.across != no_value && point.down != no_value &&
        (point.fails || record.observation.what == pass))
      map.points.push_back(point);
  }
  return map;
}

}  // namespace shapefuzz
