#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "tests/language/cpfg/support.hpp"
#include "tests/language/support.hpp"
#include "tests/support/random/test_rng.hpp"

namespace frond::cpfg_test {
namespace {

constexpr std::string_view sample_model_text = R"(/* A comment */
#define STEPS 3
#define TURN(a) -(a*2)
Lsystem: 1
derivation length: STEPS
ignore: +-
Axiom: S A(1) // and another
S < A(x) : x < 3 --> F(x)[TURN(x)A(x+1)]
	S A(x-0.5)
S --> *
homomorphism
A(x) --> @O(x)
endlsystem
)";

using test::replace_all_substrings;

TEST(EncodingVariants, DeriveTheSameWord) {
  const auto word = [](const std::string& text) {
    const Grammar grammar = read_grammar(text).grammar;
    return derive_word_text(grammar, grammar.generations.value(), /*is_interpreted=*/true);
  };
  const std::string original(sample_model_text);
  const std::string expected = word(original);
  EXPECT_EQ(expected, "F(1)[-(2)@O(2)]F(0.5)[-(1)@O(1.5)]F(0)[-(0)@O(1)]S@O(-0.5)");
  for (const std::string& text :
       {"\xEF\xBB\xBF" + original, replace_all_substrings(original, "\n", "\r\n"),
        replace_all_substrings(original, "\n", "\r"), test::encode_utf16("\uFEFF" + original),
        replace_all_substrings(original, " ", "\t"), replace_all_substrings(original, " ", "\u00A0"),
        replace_all_substrings(original, "\n", " \n"), replace_all_substrings(original, "\n", "\n\t"),
        "My plant\n" + original, original.substr(0, original.size() - 1), original + "\x1A",
        replace_all_substrings(replace_all_substrings(original, "Axiom", "AXIOM"), "Lsystem", "LSYSTEM"),
        replace_all_substrings(original, "-->", "→"), replace_all_substrings(original, "-->", "->"),
        replace_all_substrings(original, "-->", "—>"), replace_all_substrings(original, "-", "−"),
        replace_all_substrings(original, "comment", "comm\xE9nt")}) {
    EXPECT_EQ(word(text), expected) << text;
  }
}

TEST(CorruptInput, YieldsAValidGrammarOrAnErrorInsideTheFile) {
  constexpr std::string_view characters = "#()[]<>:*-=@\\/\n\t ,1x";
  int error_count = 0;
  for (std::uint32_t seed = 0; seed < 1000; ++seed) {
    TestRng rng(seed);
    std::string text(sample_model_text);
    text.replace(rng.next_below(text.size()), rng.next_below(4), rng.next_below(3),
                 rng.pick_element(characters));
    try {
      const Grammar grammar = read_grammar(text).grammar;
      for (const Symbol symbol : grammar.axiom) EXPECT_LT(symbol, grammar.alphabet.size()) << text;
    } catch (const GrammarError& error) {
      ++error_count;
      EXPECT_LE(error.get_diagnostic().position.line, std::ranges::count(text, '\n') + 1) << text;
    }
  }
  EXPECT_GT(error_count, 100);
  EXPECT_LT(error_count, 900);
}

std::size_t find_branch_end(std::string_view word, std::size_t index) {
  for (int depth = 0; index < word.size() && (word[index] != ']' || depth > 0); ++index) {
    if (word[index] == '[') ++depth;
    if (word[index] == ']') --depth;
  }
  return index;
}

// Reference implementation of cpfg's right-context matching, on strings.
bool matches_right_context(std::string_view word, std::size_t index, std::string_view pattern,
                           std::string_view ignored) {
  while (!pattern.empty()) {
    if (pattern.front() == '=') {
      index = find_branch_end(word, index);
      pattern.remove_prefix(1);
    } else if (index == word.size()) {
      return false;
    } else if (ignored.find(word[index]) != std::string_view::npos) {
      ++index;
    } else if (word[index] == '[' && pattern.front() != '[') {
      index = find_branch_end(word, index + 1) + 1;
    } else {
      if (word[index++] != pattern.front()) return false;
      pattern.remove_prefix(1);
    }
  }
  return true;
}

std::string make_random_word(TestRng& rng, std::size_t length, std::string_view alphabet,
                             bool allow_branch_skip) {
  std::string word;
  for (; length > 0; --length) {
    if (!rng.is_one_in(4)) {
      word += rng.pick_element(alphabet);
      continue;
    }
    word += '[' + make_random_word(rng, rng.next_below(3), alphabet, allow_branch_skip);
    word += allow_branch_skip && rng.is_one_in(2) ? "=]" : "]";
  }
  return word;
}

TEST(RightContexts, MatchAsInCpfg) {
  int match_count = 0;
  for (std::uint32_t seed = 0; seed < 150; ++seed) {
    TestRng rng(seed);
    const bool considers_brackets = !rng.is_one_in(4);
    const std::string_view ignored = considers_brackets ? "+" : "+[]";
    const std::string word = make_random_word(rng, 300, "AAB+", false);
    const std::string pattern = make_random_word(rng, 1 + rng.next_below(3), "AB", considers_brackets);
    std::string expected = word;
    for (std::size_t index = 0; index < word.size(); ++index) {
      if (word[index] == 'A' && matches_right_context(word, index + 1, pattern, ignored))
        expected[index] = 'Z';
    }
    match_count += expected != word ? 1 : 0;
    EXPECT_EQ(derive_word_text(fmt::format("ignore: {}\nAxiom: {}\nA > {} --> Z", ignored, word, pattern), 1),
              expected)
        << pattern << " ignoring " << ignored;
  }
  EXPECT_GT(match_count, 75);
}

}  // namespace
}  // namespace frond::cpfg_test
