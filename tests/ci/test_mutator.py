"""The mutator of bench/mutants."""

import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "bench"))

from mutants.branches import dead_tokens, flags_of_right_forms
from mutants.declarations import declarations
from mutants.draw import draw
from mutants.kernels import Target, extract
from mutants.mutations import sites
from mutants.tokens import Code


def changes_in(text):
    """Gives the kind and the old text of each site."""
    code = Code(text)
    dead = set(dead_tokens(code, flags_of_right_forms([text])))
    return [
        (site.kind, text[site.start : site.end])
        for declaration in declarations(code)
        for site in sites(code, declaration)
        if site.token not in dead
    ]


class Mutator(unittest.TestCase):
    def test_each_kind_is_mutated(self):
        text = """
__global__ void scale(float* y, int n) {
  for (int i = 0; i < n; ++i)
    if (i != n && y) y[i] *= 2.5F;
  __syncthreads();
}"""
        expected = [
            ("loop bound", "0"),
            ("loop bound", "<"),
            ("relational", "!="),
            ("logical", "&&"),
            ("statement", "y[i] *= 2.5F"),
            ("arithmetic", "*="),
            ("constant", "2.5F"),
            ("barrier", "__syncthreads()"),
        ]
        self.assertEqual(changes_in(text), expected)

    def test_comments_signatures_and_declarations_are_left_alone(self):
        text = """
#define LIMIT 1 + 2
// It gives 1 + 2.
FAULT_PAIR(name, cause, structural, "x[1]", "Neg(x: f32[2 * n]) -> y where n > 0") {
  const float* x = call.in<float>("x");
  Scratch<float> spare(n);
}"""
        self.assertEqual(changes_in(text), [])

    def test_what_only_a_faulty_form_runs_is_left_alone(self):
        text = """
template <bool waits>
void run() {
  if (waits) right(); else wrong();
}

FAULT_PAIR(name, cause, structural, "x[1]", SIGNATURE) {
  const int a = is_faulty ? 1 : 2;
  const int b = !is_faulty || n > 3 ? 4 : 5;
  if (is_faulty && n > 6) y = 7;
  const bool c = is_faulty || n > 8;
  run<!is_faulty>();
}"""
        expected = ["right()", "2", "4", ">", "8", "run<!is_faulty>()"]
        self.assertEqual([old for _, old in changes_in(text)], expected)

    def test_a_target_is_extracted_with_only_the_code_that_it_uses(self):
        text = extract([Target("bench/mutants/tiled/cpu.cpp", "chunked_mean")], None)
        self.assertIn("float sum_chunks(", text)
        self.assertNotIn("multiply_strip", text)

    def test_a_seed_repeats(self):
        self.assertEqual(draw(1), draw(1))
        self.assertNotEqual(draw(1), draw(2))


if __name__ == "__main__":
    unittest.main()
