#include "render/export/host_pipeline.hpp"

#include <gtest/gtest.h>

#include <chrono>
#include <numeric>
#include <stdexcept>
#include <thread>
#include <vector>

namespace frond {
namespace {

void submit_numbers(HostPipeline<int>& pipeline, int count) {
  for (int number = 0; number < count; ++number) {
    pipeline.acquire_batch() = number;
    pipeline.submit_batch();
  }
  pipeline.finish();
}

void sleep_pseudorandomly(int number) {
  std::this_thread::sleep_for(std::chrono::microseconds(number * 37 % 200));
}

TEST(HostPipelineTest, SequentialStagesReceiveBatchesInSubmissionOrder) {
  std::vector<int> first_stage_order;
  std::vector<int> second_stage_order;
  HostPipeline<int> pipeline{
      {StageOrder::parallel, sleep_pseudorandomly},
      {StageOrder::sequential, [&](int number) { first_stage_order.push_back(number); }},
      {StageOrder::parallel, sleep_pseudorandomly},
      {StageOrder::sequential, [&](int number) { second_stage_order.push_back(number); }}};
  submit_numbers(pipeline, 300);
  std::vector<int> expected(300);
  std::iota(expected.begin(), expected.end(), 0);
  EXPECT_EQ(first_stage_order, expected);
  EXPECT_EQ(second_stage_order, expected);
}

TEST(HostPipelineTest, PropagatesExceptionAndDropsLaterBatches) {
  for (const int count : {8, 300}) {
    int last_delivered = 0;
    HostPipeline<int> pipeline{{StageOrder::parallel,
                                [](int number) {
                                  if (number == 7) throw std::range_error("seven");
                                }},
                               {StageOrder::sequential, [&](int number) { last_delivered = number; }}};
    EXPECT_THROW(submit_numbers(pipeline, count), std::range_error);
    EXPECT_LT(last_delivered, 7);
  }
}

}  // namespace
}  // namespace frond
