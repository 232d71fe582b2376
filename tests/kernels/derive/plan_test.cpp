// The planner needs no open device, so these tests give it only a DeviceInfo.

#include "kernels/derive/plan.hpp"

#include <gmock/gmock.h>

#include "tests/support/test_grammars.hpp"

namespace frond {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::Field;
using testing::IsEmpty;

constexpr std::uint64_t planned_slice_symbols = 3000;

DerivationPlan plan_test_derivation(std::string_view text, const DerivationOptions& options,
                                    Generation available_generation = 0) {
  const DeviceInfo info{.name = {}, .platform = {}, .memory_bytes = 4 << 20, .max_buffer_bytes = 1 << 20};
  return plan_derivation(parse_test_grammar(text), options, info, {.slice_symbols = planned_slice_symbols},
                         available_generation);
}

auto is_step(StepKind kind, Generation depth = 1, bool needs_whole_word = false,
             bool follows_ancestors = false) {
  return testing::AllOf(Field(&DerivationStep::kind, kind), Field(&DerivationStep::depth, depth),
                        Field(&DerivationStep::needs_whole_word, needs_whole_word),
                        Field(&DerivationStep::follows_ancestors, follows_ancestors));
}

constexpr std::string_view doubling_grammar = "axiom: A\nA -> AA";

TEST(DerivationPlanTest, SmallD0lWordIsFusedWithoutSteps) {
  const DerivationPlan plan = plan_test_derivation(doubling_grammar, {10});
  EXPECT_TRUE(plan.fused);
  EXPECT_EQ(plan.count_steps(), 0U);
}

TEST(DerivationPlanTest, LargeD0lWordStreamsThroughFusedTables) {
  // A table within one slice spans 11 generations, so 40 take one step of 7 and three of 11.
  const DerivationPlan plan = plan_test_derivation(doubling_grammar, {40});
  EXPECT_TRUE(plan.fused);
  EXPECT_THAT(plan.generation_steps, IsEmpty());
  EXPECT_THAT(plan.final_steps, testing::AllOf(testing::SizeIs(4), Each(is_step(StepKind::fused_table))));
  EXPECT_EQ(plan.slice_symbols, planned_slice_symbols);
}

TEST(DerivationPlanTest, RejectsWordBeyondMemoryOrSymbolLimit) {
  EXPECT_THROW(plan_test_derivation(doubling_grammar, {.generation = 40, .slice_symbols = no_limit}),
               TooLargeError);
  EXPECT_THROW(plan_test_derivation(doubling_grammar, {.generation = 10, .max_symbols = 1023}),
               TooLargeError);
  EXPECT_NO_THROW(plan_test_derivation(doubling_grammar, {.generation = 10, .max_symbols = 1024}));
}

TEST(DerivationPlanTest, IncrementalD0lUsesOnePassOnlyForNextGeneration) {
  const DerivationPlan plan =
      plan_test_derivation(doubling_grammar, {.generation = 6, .is_incremental = true}, 5);
  EXPECT_FALSE(plan.fused);
  ASSERT_EQ(plan.count_steps(), 1U);
  EXPECT_EQ(plan.get_step(0).first_pass.generation, 6U);
  EXPECT_TRUE(plan_test_derivation(doubling_grammar, {.generation = 7, .is_incremental = true}, 5).fused);
}

TEST(DerivationPlanTest, ParametricGrammarStreamsOnePassPerGenerationInSmallerSlices) {
  const DerivationPlan plan = plan_test_derivation("axiom: A(1)\nA(x) : x > 0 -> A(x+1)A(x)", {5, true});
  EXPECT_FALSE(plan.fused);
  EXPECT_THAT(plan.generation_steps, ElementsAre(is_step(StepKind::productions)));
  EXPECT_EQ(plan.count_steps(), 5U);
  EXPECT_EQ(plan.slice_symbols, planned_slice_symbols / 3);
}

TEST(DerivationPlanTest, DecompositionFollowsEachGeneration) {
  const DerivationPlan plan =
      plan_test_derivation("axiom: A\nA -> AB\ndecompose:\ndepth: 4\nB -> C : 1\nB -> D : 1", {3});
  EXPECT_THAT(plan.generation_steps,
              ElementsAre(is_step(StepKind::productions), is_step(StepKind::decomposition, 4)));
  ASSERT_EQ(plan.count_steps(), 6U);
  EXPECT_EQ(plan.get_step(3).kind, StepKind::decomposition);
  EXPECT_EQ(plan.get_step(3).first_pass.generation, 2U);
}

TEST(DerivationPlanTest, CutsPrecedeAndFollowInterpretation) {
  const std::string text = "axiom: A\nA -> F[+B%A]\n";
  EXPECT_THAT(plan_test_derivation(text, {3}).final_steps, IsEmpty());
  EXPECT_THAT(plan_test_derivation(text, {3, true}).final_steps, ElementsAre(is_step(StepKind::cut)));
  EXPECT_THAT(
      plan_test_derivation(text + "interpret:\ndepth: 2\nB -> F", {3, true}).final_steps,
      ElementsAre(is_step(StepKind::cut), is_step(StepKind::interpretation, 2), is_step(StepKind::cut)));
}

TEST(DerivationPlanTest, ContextsNeedWholeWordAndOnlyOutputIsSliced) {
  const DerivationPlan plan = plan_test_derivation("axiom: BA\nB < A -> AB", {3});
  EXPECT_THAT(plan.generation_steps, ElementsAre(is_step(StepKind::productions, 1, true)));
  EXPECT_EQ(plan.slice_symbols, no_limit);
  EXPECT_EQ(plan.max_output_symbols, planned_slice_symbols);
  EXPECT_THAT(
      plan_test_derivation(
          "readings: contexts-follow-ancestors\naxiom: LA\nA -> BC\ndecompose:\ndepth: 2\nL < C -> D", {3})
          .generation_steps,
      ElementsAre(is_step(StepKind::productions), is_step(StepKind::decomposition, 2, true, true)));
}

}  // namespace
}  // namespace frond
