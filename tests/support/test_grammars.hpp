#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <random>
#include <string>
#include <string_view>
#include <utility>

#include "frond/model.hpp"
#include "language/grammar/grammar.hpp"

namespace frond {

using ProductionTexts = std::initializer_list<std::pair<char, std::string>>;

// Bypasses the parser, which would reject some test grammars. The alphabet is "FGf+-|[]ABCDXY".
Grammar make_grammar(std::string_view axiom, ProductionTexts productions = {},
                     ProductionTexts interpretation = {});

Grammar parse_test_grammar(std::string_view text);
Model read_test_model(const std::string& text, Generation generation = 0);

Grammar make_pythagoras_grammar();
Grammar make_plant_grammar();

// Each grammar accumulates symbols without productions at one or both ends of the word. The last one stops
// growing.
inline constexpr std::array apical_growth_grammars{
    "axiom: A\nA -> FA : 3\nA -> +A : 1",
    "axiom: A\nA -> AF : 3\nA -> B+ : 1\nB -> -A",
    "axiom: A(0)\nA(x) -> F(x)[B(3)]A(x+random(1,2))G(generation)\nB(x) : x > 0 -> FB(x-1)\nB(x) -> "
    "G(random())",
    "axiom: A(0)\nA(x) -> FC(x)A(x+1)\ninterpret:\ndepth: 12\nC(x) : x > 110 -> F(random())C(x-1)G",
    "axiom: A(0)\nA(x) -> FC(x)A(x+1)\ninterpret:\ndepth: 50\nC(x) : x > 290 -> F(random())C(x-1)G",
    "axiom: A(0)\nA(x) : x < 100 -> F(x)A(x+1)+\nA(x) ->"};

std::string repeat_string(std::string_view text, std::size_t count);

// Any symbol may have a production, including an erasing one, and brackets may be unbalanced. For derivation
// tests only.
Grammar generate_d0l_grammar(std::mt19937& rng);

// Every interpreted word has balanced brackets. Some grammars split a bracket pair across productions.
Grammar generate_drawable_d0l_grammar(std::mt19937& rng);

// Returns the last generation, at most 30, up to which no derived or interpreted word exceeds `max_symbols`.
Generation find_last_generation_within(const Grammar& grammar, std::uint64_t max_symbols);

}  // namespace frond
