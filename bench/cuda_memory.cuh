#pragma once

// Error checking and allocation for the CUDA baselines.

#include <cuda_runtime.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>

inline void check_cuda(cudaError_t error) {
  if (error == cudaSuccess) return;
  std::fprintf(stderr, "%s: %s\n", program_invocation_short_name, cudaGetErrorString(error));
  std::exit(1);
}

template <class T>
T* allocate_device_array(size_t count) {
  T* memory = nullptr;
  check_cuda(cudaMalloc(&memory, count * sizeof(T)));
  return memory;
}
