#pragma once

#include "language/grammar/grammar.hpp"
#include "tests/reference/word.hpp"

namespace frond::reference {

// These functions throw a GrammarError at the production for a negative weight or a non-finite value.

// Derives the word of `generation` from `word`, which is that of the previous generation.
Word derive_next_word(const Grammar& grammar, const Word& word, Generation generation);

Word derive_word(const Grammar& grammar, Generation generation);

// Applies cuts and interpretation productions to the word of `generation`, giving the turtle's input.
Word apply_interpretation(const Grammar& grammar, Word word, Generation generation);

}  // namespace frond::reference
