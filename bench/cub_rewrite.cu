// The GPU baseline: one scan and one scatter for each generation, on NVIDIA's CUB. Buffers are allocated
// beforehand, and the time is the median of nine whole derivations. A thousand symbols are checked.
// Build: nvcc -O3 -arch=native bench/cub_rewrite.cu -o build/cub_rewrite
// Usage: cub_rewrite GENERATIONS AXIOM A=SUCCESSOR...     (words under 2^31 symbols)

#include <thrust/iterator/transform_iterator.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cub/cub.cuh>
#include <string>
#include <vector>

#include "cuda_memory.cuh"

struct SuccessorTable {
  unsigned offset[256];
  unsigned length[256];
  unsigned char symbols[4096];
};

struct SuccessorLength {
  const SuccessorTable* table;
  __host__ __device__ unsigned operator()(unsigned char symbol) const { return table->length[symbol]; }
};

__global__ void scatter(const SuccessorTable* __restrict__ table, const unsigned char* __restrict__ word,
                        const unsigned* __restrict__ offsets, unsigned size,
                        unsigned char* __restrict__ next) {
  const unsigned position = blockIdx.x * blockDim.x + threadIdx.x;
  if (position >= size) return;
  const unsigned start = table->offset[word[position]], length = table->length[word[position]];
  const unsigned offset = offsets[position];
  for (unsigned index = 0; index < length; ++index) next[offset + index] = table->symbols[start + index];
}

// Computes the size of any word, and any symbol of it, without deriving the word.
struct GrowthTable {
  GrowthTable(const std::vector<std::string>& productions, int generations) : successors(productions) {
    for (int generation = 0; generation < generations; ++generation) {
      std::vector<size_t> next;
      for (const std::string& successor : successors) next.push_back(get_size(successor, generation));
      lengths.push_back(next);
    }
  }

  size_t get_size(const std::string& word, int generations) const {
    size_t total = 0;
    for (const unsigned char symbol : word) total += lengths[generations][symbol];
    return total;
  }

  char get_symbol(const std::string& word, int generations, size_t position) const {
    if (generations == 0) return word[position];
    auto symbol = reinterpret_cast<const unsigned char*>(word.data());
    while (position >= lengths[generations][*symbol]) position -= lengths[generations][*symbol++];
    return get_symbol(successors[*symbol], generations - 1, position);
  }

  std::vector<std::string> successors;
  std::vector<std::vector<size_t>> lengths{std::vector<size_t>(256, 1)};  // by generations, then by symbol
};

int main(int argc, char** argv) {
  if (argc < 4) {
    std::fputs("usage: cub_rewrite GENERATIONS AXIOM A=SUCCESSOR...\n", stderr);
    return 2;
  }
  const int generations = std::atoi(argv[1]);
  const std::string axiom = argv[2];
  std::vector<std::string> successors(256);
  for (int symbol = 0; symbol < 256; ++symbol) successors[symbol] = std::string(1, static_cast<char>(symbol));
  for (int index = 3; index < argc; ++index)
    successors[static_cast<unsigned char>(argv[index][0])] = argv[index] + 2;

  SuccessorTable host_table{};
  for (unsigned symbol = 0, start = 0; symbol < 256; start += host_table.length[symbol++]) {
    host_table.offset[symbol] = start;
    host_table.length[symbol] = successors[symbol].size();
    std::copy(successors[symbol].begin(), successors[symbol].end(), host_table.symbols + start);
  }
  const GrowthTable growth(successors, generations);
  std::vector<size_t> sizes;
  for (int generation = 0; generation <= generations; ++generation)
    sizes.push_back(growth.get_size(axiom, generation));

  const size_t capacity = *std::max_element(sizes.begin(), sizes.end());
  size_t scratch_bytes = 256 << 20;
  auto* table = allocate_device_array<SuccessorTable>(1);
  auto* word = allocate_device_array<unsigned char>(capacity);
  auto* next = allocate_device_array<unsigned char>(capacity);
  auto* offsets = allocate_device_array<unsigned>(capacity);
  auto* scratch = allocate_device_array<char>(scratch_bytes);
  check_cuda(cudaMemcpy(table, &host_table, sizeof host_table, cudaMemcpyHostToDevice));

  std::vector<double> times;
  for (int run = 0; run < 10; ++run) {
    const auto start = std::chrono::steady_clock::now();
    check_cuda(cudaMemcpy(word, axiom.data(), axiom.size(), cudaMemcpyHostToDevice));
    for (int generation = 0; generation < generations; ++generation) {
      const int size = sizes[generation];
      const auto lengths = thrust::make_transform_iterator(word, SuccessorLength{table});
      check_cuda(cub::DeviceScan::ExclusiveSum(scratch, scratch_bytes, lengths, offsets, size));
      scatter<<<(size + 255) / 256, 256>>>(table, word, offsets, size, next);
      std::swap(word, next);
    }
    check_cuda(cudaDeviceSynchronize());
    const std::chrono::duration<double, std::milli> elapsed = std::chrono::steady_clock::now() - start;
    if (run > 0) times.push_back(elapsed.count());  // run 0 is a warm-up
  }
  std::sort(times.begin(), times.end());
  std::printf("{\"symbols\": %zu, \"derive_ms\": %.4f}\n", sizes.back(), times[4]);
  for (size_t position = 0; position < sizes.back(); position += sizes.back() / 1009 + 1) {
    char symbol = 0;
    check_cuda(cudaMemcpy(&symbol, word + position, 1, cudaMemcpyDeviceToHost));
    if (symbol == growth.get_symbol(axiom, generations, position)) continue;
    std::fprintf(stderr, "cub_rewrite: symbol %zu differs from the expected symbol\n", position);
    return 1;
  }
  return 0;
}
