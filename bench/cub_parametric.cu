// The GPU baseline for parametric rewriting, on NVIDIA's CUB. Parameters are packed, and this is compiled in:
//   axiom: A(1,10)
//   A(l,w) -> !(w)F(l)[+(35)A(l*0.75,w*0.7)][-(25)A(l*0.8,w*0.7)]
// Each generation is a count, two scans, a scatter and one size read back. Buffers are allocated beforehand,
// and the time is the median of nine whole derivations. The sum of the parameters is checked.
// Build: nvcc -O3 -arch=native bench/cub_parametric.cu -o build/cub_parametric
// Usage: cub_parametric GENERATIONS     (at most 28)

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cub/cub.cuh>
#include <numeric>
#include <vector>

#include "cuda_memory.cuh"

// The low two bits of a symbol are its parameter count.
using Symbol = unsigned char;
enum : Symbol { push = 0, pop = 4, set_width = 1, draw = 5, turn_left = 9, turn_right = 13, apex = 2 };

// Output symbols in bits 32 to 63, input parameters in bits 16 to 31, and output parameters in bits 0 to 15.
// Sums over tiles keep input parameters separately, so that output parameters have bits 0 to 31.
using PackedCounts = unsigned long long;

constexpr int group_size = 256;
constexpr int run_length = 4;  // symbols per thread, loaded as one 32-bit value
constexpr int tile_size = group_size * run_length;
constexpr int max_generations = 28;  // symbol counts have 32 bits

__device__ PackedCounts get_counts(Symbol symbol) {
  const PackedCounts output_counts = symbol == apex ? 10ull << 32 | 8 : 1ull << 32 | (symbol & 3);
  return output_counts + (static_cast<PackedCounts>(symbol & 3) << 16);
}

__global__ void count_tiles(const unsigned* word, unsigned size, PackedCounts* output_sizes,
                            PackedCounts* input_sizes) {
  using Reduce = cub::BlockReduce<PackedCounts, group_size>;
  __shared__ Reduce::TempStorage scratch;
  const unsigned first = (blockIdx.x * group_size + threadIdx.x) * run_length;
  const unsigned packed_symbols = first < size ? word[first / 4] : 0;
  PackedCounts total = 0;
  for (int index = 0; index < run_length; ++index)
    if (first + index < size) total += get_counts(packed_symbols >> 8 * index);
  total = Reduce(scratch).Sum(total);
  if (threadIdx.x == 0) {
    output_sizes[blockIdx.x] = total & ~0xffff0000ull;
    input_sizes[blockIdx.x] = total >> 16 & 0xffff;
  }
}

__global__ void scatter(const unsigned* word, const float* parameters, unsigned size,
                        const PackedCounts* output_offsets, const PackedCounts* input_offsets,
                        Symbol* next_word, float* next_parameters) {
  using Scan = cub::BlockScan<PackedCounts, group_size>;
  __shared__ Symbol staged_word[tile_size * 10];
  __shared__ float staged_parameters[tile_size * 3];
  __shared__ Scan::TempStorage scratch;
  const unsigned first = (blockIdx.x * group_size + threadIdx.x) * run_length;
  const unsigned packed_symbols = first < size ? word[first / 4] : 0;
  PackedCounts thread_counts = 0, offset, total;
  for (int index = 0; index < run_length; ++index)
    if (first + index < size) thread_counts += get_counts(packed_symbols >> 8 * index);
  Scan(scratch).ExclusiveSum(thread_counts, offset, total);

  const float* input = parameters + input_offsets[blockIdx.x] + (offset >> 16 & 0xffff);
  Symbol* output_symbols = staged_word + (offset >> 32);
  float* output_parameters = staged_parameters + (offset & 0xffff);
  for (int index = 0; index < run_length && first + index < size; ++index) {
    const Symbol symbol = packed_symbols >> 8 * index;
    if (symbol == apex) {
      const float length = *input++, width = *input++;
      const Symbol successor[] = {set_width, draw, push, turn_left, apex, pop, push, turn_right, apex, pop};
      const float arguments[] = {width,       length, 35,           length * .75f,
                                 width * .7f, 25,     length * .8f, width * .7f};
      for (const Symbol successor_symbol : successor) *output_symbols++ = successor_symbol;
      for (const float argument : arguments) *output_parameters++ = argument;
    } else {
      *output_symbols++ = symbol;
      if (symbol & 3) *output_parameters++ = *input++;
    }
  }
  __syncthreads();

  const PackedCounts tile_offset = output_offsets[blockIdx.x];
  for (unsigned index = threadIdx.x; index < total >> 32; index += group_size)
    next_word[(tile_offset >> 32) + index] = staged_word[index];
  for (unsigned index = threadIdx.x; index < (total & 0xffff); index += group_size)
    next_parameters[static_cast<unsigned>(tile_offset) + index] = staged_parameters[index];
}

// Computes the sum of all parameters of the word without deriving it.
double compute_parameter_sum(int generations) {
  double apex_count = 1, length_sum = 1, width_sum = 10, command_sum = 0;
  for (int generation = 0; generation < generations; ++generation) {
    command_sum += length_sum + width_sum + (35 + 25) * apex_count;
    apex_count *= 2;
    length_sum *= 0.75 + 0.8;
    width_sum *= 0.7 + 0.7;
  }
  return command_sum + length_sum + width_sum;
}

int main(int argc, char** argv) {
  const int generations = argc == 2 ? std::atoi(argv[1]) : 0;
  if (generations < 1 || generations > max_generations) {
    std::fprintf(stderr, "usage: cub_parametric GENERATIONS (1 to %d)\n", max_generations);
    return 2;
  }
  const size_t capacity = size_t{11} << generations;
  size_t scratch_bytes = 16 << 20;
  auto* word = allocate_device_array<Symbol>(capacity + 16);
  auto* parameters = allocate_device_array<float>(capacity);
  auto* next_word = allocate_device_array<Symbol>(capacity + 16);
  auto* next_parameters = allocate_device_array<float>(capacity);
  auto* output_sizes = allocate_device_array<PackedCounts>(capacity / tile_size + 8);
  auto* input_sizes = allocate_device_array<PackedCounts>(capacity / tile_size + 8);
  auto* scratch = allocate_device_array<char>(scratch_bytes);

  std::vector<double> times;
  unsigned size = 0;
  PackedCounts total = 0;
  for (int run = 0; run < 10; ++run) {
    const Symbol axiom = apex;
    const float axiom_arguments[] = {1, 10};
    size = 1;
    const auto start = std::chrono::steady_clock::now();
    check_cuda(cudaMemcpy(word, &axiom, sizeof axiom, cudaMemcpyHostToDevice));
    check_cuda(cudaMemcpy(parameters, axiom_arguments, sizeof axiom_arguments, cudaMemcpyHostToDevice));
    for (int generation = 0; generation < generations; ++generation) {
      const unsigned tile_count = (size + tile_size - 1) / tile_size;
      const auto* packed_word = reinterpret_cast<const unsigned*>(word);
      count_tiles<<<tile_count + 1, group_size>>>(packed_word, size, output_sizes, input_sizes);
      check_cuda(
          cub::DeviceScan::ExclusiveSum(scratch, scratch_bytes, output_sizes, output_sizes, tile_count + 1));
      check_cuda(
          cub::DeviceScan::ExclusiveSum(scratch, scratch_bytes, input_sizes, input_sizes, tile_count + 1));
      scatter<<<tile_count, group_size>>>(packed_word, parameters, size, output_sizes, input_sizes, next_word,
                                          next_parameters);
      check_cuda(cudaMemcpy(&total, output_sizes + tile_count, sizeof total, cudaMemcpyDeviceToHost));
      size = total >> 32;
      std::swap(word, next_word);
      std::swap(parameters, next_parameters);
    }
    const std::chrono::duration<double, std::milli> elapsed = std::chrono::steady_clock::now() - start;
    if (run > 0) times.push_back(elapsed.count());  // run 0 is a warm-up
  }
  check_cuda(cudaGetLastError());
  std::sort(times.begin(), times.end());
  std::printf("{\"symbols\": %u, \"derive_ms\": %.4f}\n", size, times[4]);

  std::vector<float> values(static_cast<unsigned>(total));
  check_cuda(cudaMemcpy(values.data(), parameters, values.size() * sizeof(float), cudaMemcpyDeviceToHost));
  const double actual_sum = std::accumulate(values.begin(), values.end(), 0.0);
  const double expected_sum = compute_parameter_sum(generations);
  if (std::abs(actual_sum - expected_sum) <= 1e-7 * expected_sum) return 0;
  std::fprintf(stderr, "cub_parametric: the parameter sum is %.10g, expected %.10g\n", actual_sum,
               expected_sum);
  return 1;
}
