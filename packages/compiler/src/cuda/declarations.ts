/*
 * The parameters of every foreign function, which all return a status. The names are those that the libraries export:
 * cuda.h maps many calls to a `_v2`, and the plain symbol is an older function with other parameters. Only calls that
 * are the same in CUDA 12 and 13 are used. `void *` stands for any handle, and `uint64_t` for a device address.
 */

export const DRIVER = {
  cuInit: ['unsigned int'],
  cuDriverGetVersion: ['_Out_ int *'],
  cuGetErrorName: ['int', '_Out_ const char **'],
  cuGetErrorString: ['int', '_Out_ const char **'],
  cuDeviceGet: ['_Out_ int *', 'int'],
  cuDeviceGetName: ['char *', 'int', 'int'],
  cuDeviceGetAttribute: ['_Out_ int *', 'int', 'int'],
  cuDeviceTotalMem_v2: ['_Out_ size_t *', 'int'],
  cuDevicePrimaryCtxRetain: ['_Out_ void **', 'int'],
  cuCtxSetCurrent: ['void *'],
  cuMemGetInfo_v2: ['_Out_ size_t *', '_Out_ size_t *'],
  cuMemAlloc_v2: ['_Out_ uint64_t *', 'size_t'],
  cuMemFree_v2: ['uint64_t'],
  cuMemHostAlloc: ['_Out_ void **', 'size_t', 'unsigned int'],
  cuMemFreeHost: ['void *'],
  cuMemcpyHtoDAsync_v2: ['uint64_t', 'void *', 'size_t', 'void *'],
  cuMemcpyDtoHAsync_v2: ['void *', 'uint64_t', 'size_t', 'void *'],
  cuModuleLoadData: ['_Out_ void **', 'void *'],
  cuModuleGetFunction: ['_Out_ void **', 'void *', 'const char *'],
  cuModuleUnload: ['void *'],
  cuStreamCreate: ['_Out_ void **', 'unsigned int'],
  cuStreamSynchronize: ['void *'],
  cuStreamBeginCapture_v2: ['void *', 'int'],
  cuStreamEndCapture: ['void *', '_Out_ void **'],
  cuLaunchKernel: ['void *', ...Array<string>(7).fill('unsigned int'), 'void *', 'void **', 'void **'],
  cuGraphInstantiateWithFlags: ['_Out_ void **', 'void *', 'uint64_t'],
  cuGraphLaunch: ['void *', 'void *'],
  cuGraphExecDestroy: ['void *'],
  cuGraphDestroy: ['void *'],
} as const;

export const NVRTC = {
  nvrtcVersion: ['_Out_ int *', '_Out_ int *'],
  nvrtcGetNumSupportedArchs: ['_Out_ int *'],
  nvrtcGetSupportedArchs: ['int *'],
  nvrtcCreateProgram: ['_Out_ void **', 'const char *', 'const char *', 'int', 'const char **', 'const char **'],
  nvrtcCompileProgram: ['void *', 'int', 'const char **'],
  nvrtcGetProgramLogSize: ['void *', '_Out_ size_t *'],
  nvrtcGetProgramLog: ['void *', 'char *'],
  nvrtcGetCUBINSize: ['void *', '_Out_ size_t *'],
  nvrtcGetCUBIN: ['void *', 'char *'],
  nvrtcDestroyProgram: ['void **'],
} as const;

/** Constants of cuda.h. */
export const CU = {
  CUDA_ERROR_OUT_OF_MEMORY: 2,
  CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT: 16,
  CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR: 75,
  CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR: 76,
  CU_STREAM_NON_BLOCKING: 1,
  CU_STREAM_CAPTURE_MODE_THREAD_LOCAL: 1,
} as const;
