#pragma once

#include <cstdint>

#include "language/grammar/grammar.hpp"
#include "tests/support/random/turtle_grammar_generator.hpp"

namespace frond {

struct RandomTestCase {
  Grammar grammar;  // its generation count and angle are set
  TurtleFeatureSet turtle_features;
  Colouring colouring = Colouring::by_turtle;
};

// Combines random production features, turtle features, dialect options and a tropism model. The derived word
// has a few thousand symbols. A cut may remove one brace of a pair.
RandomTestCase generate_random_test_case(std::uint32_t seed);

}  // namespace frond
