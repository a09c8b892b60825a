// What NVRTC predefines, for a host compiler. Kernel source is compiled after this, unchanged.
#pragma once

#define __global__
#define __device__
#define __shared__
#define __grid_constant__
#define __forceinline__ inline
#define __launch_bounds__(threads)
#define __uint_as_float(x) __builtin_bit_cast(float, static_cast<unsigned>(x))
#define __float_as_uint(x) __builtin_bit_cast(unsigned, static_cast<float>(x))
#define threadIdx emulatedThread()
#define blockIdx emulatedBlock()
#define __syncthreads() emulatedBarrier(__COUNTER__)
#define __shfl_xor_sync(mask, value, far) emulatedShuffle(__COUNTER__, mask, value, far)

struct alignas(16) float4 {
  float x, y, z, w;
};

struct EmulatedIndex {
  unsigned x, y;
};

extern "C" {
EmulatedIndex emulatedThread();
EmulatedIndex emulatedBlock();
void emulatedBarrier(int site);
unsigned emulatedShuffle(int site, unsigned mask, unsigned value, int far);
void emulatedMma(int site, float &d0, float &d1, float &d2, float &d3, unsigned a0, unsigned a1, unsigned a2,
                 unsigned a3, unsigned b0, unsigned b1);
float __fadd_rn(float, float);
float __fsub_rn(float, float);
float __fmul_rn(float, float);
float __fdiv_rn(float, float);
float __fmaf_rn(float, float, float);
float __fsqrt_rn(float);
}

/** A kernel of one parameter, as the driver finds it in a module. */
struct EmulatedKernel {
  unsigned long parameterBytes;
  void (*call)(const void *parameter);
};

template <class Parameter>
Parameter parameterOf(void (*)(Parameter));

#define EMULATED_KERNEL(name)                                                       \
  __attribute__((no_sanitize("thread"))) static void name##_call(const void *p) {   \
    name(*static_cast<const decltype(parameterOf(name)) *>(p));                     \
  }                                                                                 \
  extern "C" const EmulatedKernel name##_kernel = {sizeof(parameterOf(name)), name##_call};
