// This pass shrinks the recorded choices that made a case, and generates the case again from them.
// The generator then keeps related dims and attributes consistent, which direct edits cannot do for
// shapes written [...].

#include "fuzzers/generate/generate.hpp"
#include "fuzzers/shrink/shrinker.hpp"

namespace shapefuzz {
namespace {

// A list's items are looked for within this many choices of its length.
constexpr std::size_t list_search_window = 12;

class ChoiceShrinker {
 public:
  ChoiceShrinker(Shrinker& shrinker, Recording choices)
      : shrinker_(shrinker), choices_(std::move(choices)) {}

  void lower_dims() {
    for (std::size_t index = 0; index < choices_.size(); ++index) {
      if (choices_[index].kind != Request::Kind::dim) continue;
      lower(choices_[index].value, false,
            [&](int64_t dim) { return index < choices_.size() && attempt_with(index, dim); });
    }
  }

  void simplify_options() {
    for (std::size_t index = 0; index < choices_.size(); ++index) {
      if (choices_[index].kind != Request::Kind::seed && choices_[index].value > 0)
        attempt_with(index, 0);
    }
  }

  // Removes one dim from a list, such as a shape. The recording does not mark lists, so each option
  // is tried as a length: it is decremented, and one of the dims after it is deleted.
  void shorten_lists() {
    for (std::size_t count = 0; count < choices_.size(); ++count) {
      for (std::size_t item = count + 1;
           item < std::min(choices_.size(), count + list_search_window); ++item) {
        if (choices_[count].value == 0 || choices_[count].kind != Request::Kind::option) break;
        if (choices_[item].kind != Request::Kind::dim) continue;
        Buffer<int64_t> values = values_of(choices_);
        --values[count];
        values.erase(values.begin() + item);
        if (attempt(std::move(values))) item = count;
      }
    }
  }

 private:
  bool attempt_with(std::size_t index, int64_t value) {
    Buffer<int64_t> values = values_of(choices_);
    values[index] = value;
    return attempt(std::move(values));
  }

  bool attempt(Buffer<int64_t> values) {
    if (shrinker_.is_out_of_time()) return false;
    RecordedSource source(std::move(values));
    Choices choose(source);
    std::optional<Case> candidate = generate(shrinker_.contract, choose);
    if (!candidate || size_key_of(*candidate) >= size_key_of(shrinker_.best()) ||
        !shrinker_.attempt(std::move(candidate)))
      return false;
    choices_ = choose.recording();
    return true;
  }

  Shrinker& shrinker_;
  Recording choices_;
};

}  // namespace

void shrink_choices(Shrinker& shrinker, Recording choices) {
  ChoiceShrinker passes(shrinker, std::move(choices));
  for (int before = -1; before != shrinker.improvements();) {
    before = shrinker.improvements();
    passes.lower_dims();
    passes.shorten_lists();
    passes.simplify_options();
  }
}

}  // namespace shapefuzz
