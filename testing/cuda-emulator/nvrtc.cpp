// A stand-in for NVRTC, compiled against NVIDIA's nvrtc.h. What it calls machine code is the source itself, after a
// line that names the architecture. The emulated driver compiles that for the host.
#include <nvrtc.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <iterator>
#include <string>

struct _nvrtcProgram {
  std::string text;
};

static const int ARCHITECTURES[] = {75, 80, 86, 90};

const char *nvrtcGetErrorString(nvrtcResult) { return "NVRTC_ERROR"; }

nvrtcResult nvrtcVersion(int *major, int *minor) { return *major = 12, *minor = 0, NVRTC_SUCCESS; }

nvrtcResult nvrtcGetNumSupportedArchs(int *count) { return *count = std::size(ARCHITECTURES), NVRTC_SUCCESS; }

nvrtcResult nvrtcGetSupportedArchs(int *list) {
  return std::copy(std::begin(ARCHITECTURES), std::end(ARCHITECTURES), list), NVRTC_SUCCESS;
}

nvrtcResult nvrtcCreateProgram(nvrtcProgram *program, const char *source, const char *, int, const char *const *,
                               const char *const *) {
  return *program = new _nvrtcProgram{source}, NVRTC_SUCCESS;
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int count, const char *const *options) {
  int architecture;
  if (count < 1 || sscanf(options[0], "--gpu-architecture=sm_%d", &architecture) != 1)
    return NVRTC_ERROR_INVALID_OPTION;
  program->text.insert(0, "// sm_" + std::to_string(architecture) + "\n");
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram, size_t *size) { return *size = 1, NVRTC_SUCCESS; }

nvrtcResult nvrtcGetProgramLog(nvrtcProgram, char *log) { return *log = 0, NVRTC_SUCCESS; }

nvrtcResult nvrtcGetCUBINSize(nvrtcProgram program, size_t *size) {
  return *size = program->text.size() + 1, NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetCUBIN(nvrtcProgram program, char *cubin) {
  return std::strcpy(cubin, program->text.c_str()), NVRTC_SUCCESS;
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram *program) { return delete *program, NVRTC_SUCCESS; }
