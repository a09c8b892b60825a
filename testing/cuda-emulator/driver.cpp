// A stand-in for libcuda, compiled against NVIDIA's cuda.h, which gives each function its symbol and its parameters.
// It refuses whatever the header's documentation forbids or leaves undefined. Work on a stream waits until the host
// synchronises. Tests steer it with the functions at the end, or in a child process with these variables:
//   RL_EMULATOR_FAIL=NAME:STATUS:N   the call NAME returns STATUS after N successes
//   RL_EMULATOR_VERSION, RL_EMULATOR_CAPABILITY, RL_EMULATOR_BYTES
#include <cuda.h>
#include <dlfcn.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <fstream>
#include <functional>
#include <map>
#include <mutex>
#include <regex>
#include <set>
#include <vector>

#include "grid.h"

using Work = std::vector<std::function<CUresult()>>;
struct CUctx_st {};
struct CUstream_st {
  Work pending, captured;
  bool capturing = false, spoiled = false;
};
struct CUgraph_st {
  Work work;
};
struct CUgraphExec_st : CUgraph_st {};
struct CUmod_st {
  void *library;
};
struct CUfunc_st {
  CUmodule module;
  const EmulatedKernel *kernel;
};

namespace {

size_t setting(const char *name, size_t otherwise) { return getenv(name) ? std::stoull(getenv(name)) : otherwise; }

using Ranges = std::map<uintptr_t, size_t>;
std::mutex lock;
Ranges allocations, pinned;
std::set<const void *> handles;
std::map<std::string, int> calls;
std::string planned = getenv("RL_EMULATOR_FAIL") ? getenv("RL_EMULATOR_FAIL") : "", fault;
size_t capacity = setting("RL_EMULATOR_BYTES", size_t(1) << 30), inUse = 0;
const int capability = setting("RL_EMULATOR_CAPABILITY", 90), multiprocessors = 132;
bool initialised = false;
CUctx_st primary;
thread_local CUcontext current;
thread_local CUstream capturing;

enum Needs { NOTHING, INIT, CONTEXT, NO_CAPTURE };

CUresult admit(const std::string &name, Needs needs) {
  const int before = calls[name]++;
  int status, successes;
  if (planned.rfind(name + ':', 0) == 0 && sscanf(planned.c_str() + name.size(), ":%d:%d", &status, &successes) == 2 &&
      before == successes) {
    if (capturing) capturing->spoiled = true;
    if (name == "cuStreamEndCapture") *capturing = {}, capturing = nullptr;
    return CUresult(status);
  }
  if (needs >= INIT && !initialised) return CUDA_ERROR_NOT_INITIALIZED;
  if (needs >= CONTEXT && current != &primary) return CUDA_ERROR_INVALID_CONTEXT;
  if (needs >= CONTEXT && !fault.empty()) return CUDA_ERROR_LAUNCH_FAILED;
  if (needs == NO_CAPTURE && capturing) return capturing->spoiled = true, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED;
  return CUDA_SUCCESS;
}

#define ENTER(needs)                 \
  std::lock_guard<std::mutex> held(lock); \
  if (CUresult status = admit(__func__, needs)) return status
#define REQUIRE(condition) \
  if (!(condition)) return CUDA_ERROR_INVALID_VALUE
#define REQUIRE_HANDLE(handle) \
  if (!handles.count(handle)) return CUDA_ERROR_INVALID_HANDLE

/** Handles are never freed, so that a stale one cannot pass for a new one. */
template <class Handle>
CUresult issue(Handle **out, Handle value) {
  handles.insert(*out = new Handle(std::move(value)));
  return CUDA_SUCCESS;
}

CUresult retire(const void *handle) { return handles.erase(handle) ? CUDA_SUCCESS : CUDA_ERROR_INVALID_HANDLE; }

bool within(const Ranges &ranges, uintptr_t start, size_t bytes) {
  auto after = ranges.upper_bound(start);
  return after != ranges.begin() && start + bytes <= std::prev(after)->first + std::prev(after)->second;
}

CUresult enqueue(CUstream stream, Work::value_type work) {
  REQUIRE_HANDLE(stream);
  if (stream->spoiled) return CUDA_ERROR_STREAM_CAPTURE_INVALIDATED;
  (stream->capturing ? stream->captured : stream->pending).push_back(std::move(work));
  return CUDA_SUCCESS;
}

CUresult copy(CUdeviceptr device, void *host, size_t bytes, CUstream stream, bool toDevice) {
  const bool isPinned = within(pinned, uintptr_t(host), bytes);
  const auto valid = [=] {
    return within(allocations, device, bytes) && isPinned == within(pinned, uintptr_t(host), bytes);
  };
  REQUIRE(bytes > 0 && valid() && (isPinned || !capturing));
  return enqueue(stream, [=] {
    REQUIRE(valid());
    char *const there = reinterpret_cast<char *>(device);
    std::memcpy(toDevice ? there : host, toDevice ? host : there, bytes);
    if (toDevice) markWritten(there, bytes);
    calls[toDevice ? "upload" : "download"]++;
    return CUDA_SUCCESS;
  });
}

/** Turns the one instruction that kernels write in PTX into a call with its operands, in the order of their numbers. */
std::string withoutPtx(std::string source) {
  const std::string instruction = "asm volatile(\"mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32 "
                                  "{%0,%1,%2,%3},{%4,%5,%6,%7},{%8,%9},{%0,%1,%2,%3};\"";
  const size_t start = source.find(instruction);
  if (start == std::string::npos) return source;
  const size_t length = source.find('\n', start) - start;
  const std::string operands = source.substr(start + instruction.size(), length - instruction.size());
  const std::regex constraint(R"-([:,]"(\+f|r)")-");
  return source.replace(start, length, "emulatedMma(__COUNTER__" + std::regex_replace(operands, constraint, ","));
}

/** The library for some kernel source. It is kept in FOLDER, which other processes share. */
void *compile(const std::string &source) {
  const std::string stem = FOLDER "/" + std::to_string(std::hash<std::string>()(source));
  if (access((stem + ".so").c_str(), R_OK) != 0) {
    const std::string draft = stem + "-" + std::to_string(getpid());
    std::ofstream file(draft + ".cpp");
    file << source;
    const std::regex kernel(R"(__global__ void (?:__launch_bounds__\(\d+\) )?(\w+)\([^)])");
    for (std::sregex_iterator found(source.begin(), source.end(), kernel), end; found != end; ++found)
      file << "\nEMULATED_KERNEL(" << (*found)[1] << ")";
    file.close();
    // Node's standard streams are not inherited.
    const std::string command = "d='" + draft + "' && exec </dev/null >\"$d.log\" 2>&1 && "
        "g++ -std=c++17 -O0 -w -pipe -fPIC -fno-plt -fsanitize=thread "
        "--param=tsan-instrument-func-entry-exit=0 -fno-exceptions -fno-asynchronous-unwind-tables "
        "-include '" FOLDER "/kernel.h' -c \"$d.cpp\" -o \"$d.o\" && "
        "gcc -shared -nostdlib -Wl,-Bsymbolic \"$d.o\" '" FOLDER "/libcuda.so.1' -o \"$d.so\" && "
        "mv \"$d.so\" '" + stem + ".so' && rm \"$d\".*";
    if (system(command.c_str()) != 0) return nullptr;
  }
  return dlopen((stem + ".so").c_str(), RTLD_NOW);
}

const std::map<CUresult, const char *> NAMES = {
#define NAMED(status) {status, #status}
    NAMED(CUDA_ERROR_INVALID_VALUE), NAMED(CUDA_ERROR_OUT_OF_MEMORY), NAMED(CUDA_ERROR_NOT_INITIALIZED),
    NAMED(CUDA_ERROR_NO_DEVICE), NAMED(CUDA_ERROR_INVALID_IMAGE), NAMED(CUDA_ERROR_INVALID_CONTEXT),
    NAMED(CUDA_ERROR_NO_BINARY_FOR_GPU), NAMED(CUDA_ERROR_INVALID_HANDLE), NAMED(CUDA_ERROR_ILLEGAL_STATE),
    NAMED(CUDA_ERROR_NOT_FOUND), NAMED(CUDA_ERROR_LAUNCH_FAILED), NAMED(CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED),
    NAMED(CUDA_ERROR_STREAM_CAPTURE_INVALIDATED)};

}  // namespace

CUresult cuGetErrorName(CUresult status, const char **name) {
  *name = NAMES.count(status) ? NAMES.at(status) : nullptr;
  return *name ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuGetErrorString(CUresult status, const char **text) {
  *text = status == CUDA_ERROR_LAUNCH_FAILED ? fault.c_str() : "emulated";
  return CUDA_SUCCESS;
}

CUresult cuDriverGetVersion(int *version) {
  ENTER(NOTHING);
  *version = setting("RL_EMULATOR_VERSION", CUDA_VERSION);
  return CUDA_SUCCESS;
}

CUresult cuInit(unsigned flags) {
  ENTER(NOTHING);
  REQUIRE(flags == 0);
  initialised = true;
  return CUDA_SUCCESS;
}

CUresult cuDeviceGet(CUdevice *device, int ordinal) {
  ENTER(INIT);
  REQUIRE(ordinal == 0);
  *device = 0;
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetName(char *name, int length, CUdevice) {
  ENTER(INIT);
  snprintf(name, length, "Emulated GPU");
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute which, CUdevice) {
  ENTER(INIT);
  if (which == CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT) return *value = multiprocessors, CUDA_SUCCESS;
  const bool major = which == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR;
  REQUIRE(major || which == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
  *value = major ? capability / 10 : capability % 10;
  return CUDA_SUCCESS;
}

CUresult cuDeviceTotalMem(size_t *bytes, CUdevice) {
  ENTER(INIT);
  *bytes = capacity;
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice) {
  ENTER(INIT);
  *context = &primary;
  return CUDA_SUCCESS;
}

CUresult cuCtxSetCurrent(CUcontext context) {
  ENTER(INIT);
  current = context;
  return CUDA_SUCCESS;
}

CUresult cuMemGetInfo(size_t *free, size_t *total) {
  ENTER(CONTEXT);
  *free = capacity - inUse;
  *total = capacity;
  return CUDA_SUCCESS;
}

CUresult cuMemAlloc(CUdeviceptr *address, size_t bytes) {
  ENTER(NO_CAPTURE);
  REQUIRE(bytes > 0);
  if (bytes > capacity - inUse || !(*address = CUdeviceptr(deviceAllocate(bytes)))) return CUDA_ERROR_OUT_OF_MEMORY;
  inUse += allocations[*address] = bytes;
  return CUDA_SUCCESS;
}

CUresult cuMemFree(CUdeviceptr address) {
  ENTER(NO_CAPTURE);
  REQUIRE(allocations.count(address));
  deviceFree(reinterpret_cast<char *>(address), allocations[address]);
  inUse -= allocations[address];
  allocations.erase(address);
  return CUDA_SUCCESS;
}

CUresult cuMemHostAlloc(void **address, size_t bytes, unsigned flags) {
  ENTER(NO_CAPTURE);
  REQUIRE(bytes > 0 && flags == 0);
  pinned[uintptr_t(*address = std::memset(malloc(bytes), 0xff, bytes))] = bytes;
  return CUDA_SUCCESS;
}

CUresult cuMemFreeHost(void *address) {
  ENTER(NO_CAPTURE);
  REQUIRE(pinned.erase(uintptr_t(address)));
  free(address);
  return CUDA_SUCCESS;
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void *from, size_t bytes, CUstream stream) {
  ENTER(CONTEXT);
  return copy(to, const_cast<void *>(from), bytes, stream, true);
}

CUresult cuMemcpyDtoHAsync(void *to, CUdeviceptr from, size_t bytes, CUstream stream) {
  ENTER(CONTEXT);
  return copy(from, to, bytes, stream, false);
}

CUresult cuModuleLoadData(CUmodule *module, const void *image) {
  ENTER(NO_CAPTURE);
  const char *const source = static_cast<const char *>(image);
  int built;
  if (sscanf(source, "// sm_%d", &built) != 1) return CUDA_ERROR_INVALID_IMAGE;
  if (built > capability || built / 10 != capability / 10) return CUDA_ERROR_NO_BINARY_FOR_GPU;
  void *const library = compile(built >= 80 ? withoutPtx(source) : source);
  return library ? issue(module, {library}) : CUDA_ERROR_INVALID_IMAGE;
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name) {
  ENTER(NO_CAPTURE);
  REQUIRE_HANDLE(module);
  const void *const kernel = dlsym(module->library, (std::string(name) + "_kernel").c_str());
  if (!kernel) return CUDA_ERROR_NOT_FOUND;
  *function = new CUfunc_st{module, static_cast<const EmulatedKernel *>(kernel)};
  return CUDA_SUCCESS;
}

CUresult cuModuleUnload(CUmodule module) {
  ENTER(NO_CAPTURE);
  return retire(module);
}

CUresult cuStreamCreate(CUstream *stream, unsigned flags) {
  ENTER(CONTEXT);
  REQUIRE(flags == CU_STREAM_NON_BLOCKING);
  return issue(stream, {});
}

CUresult cuStreamSynchronize(CUstream stream) {
  const Work pending = std::move(stream->pending);
  ENTER(NO_CAPTURE);
  DeviceAccess access;
  for (const auto &work : pending)
    if (CUresult status = work()) return status;
  return CUDA_SUCCESS;
}

CUresult cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode mode) {
  ENTER(CONTEXT);
  REQUIRE_HANDLE(stream);
  REQUIRE(mode == CU_STREAM_CAPTURE_MODE_THREAD_LOCAL);
  if (stream->capturing) return CUDA_ERROR_ILLEGAL_STATE;
  (capturing = stream)->capturing = true;
  return CUDA_SUCCESS;
}

CUresult cuStreamEndCapture(CUstream stream, CUgraph *graph) {
  ENTER(CONTEXT);
  if (!stream || stream != capturing) return CUDA_ERROR_ILLEGAL_STATE;
  CUgraph_st captured{std::move(stream->captured)};
  const bool spoiled = stream->spoiled;
  stream->capturing = stream->spoiled = false;
  capturing = nullptr;
  return spoiled ? CUDA_ERROR_STREAM_CAPTURE_INVALIDATED : issue(graph, std::move(captured));
}

CUresult cuLaunchKernel(CUfunction function, unsigned blocks, unsigned gridY, unsigned gridZ, unsigned threads,
                        unsigned blockY, unsigned blockZ, unsigned sharedBytes, CUstream stream, void **parameters,
                        void **extra) {
  ENTER(CONTEXT);
  const EmulatedKernel &kernel = *function->kernel;
  REQUIRE(blocks >= 1 && blocks < 1u << 31 && threads >= 1 && threads <= 1024 && threads % 32 == 0);
  REQUIRE(gridY >= 1 && gridY <= 65535 && gridZ == 1 && blockY == 1 && blockZ == 1 && parameters && !extra);
  REQUIRE(sharedBytes <= MOST_SHARED_BYTES && kernel.parameterBytes <= 4096);
  const std::string parameter(static_cast<const char *>(parameters[0]), kernel.parameterBytes);
  return enqueue(stream, [=] {
    REQUIRE_HANDLE(function->module);
    calls["launch"]++;
    fault = runGrid(kernel, parameter.data(), blocks, gridY, threads, sharedBytes);
    return fault.empty() ? CUDA_SUCCESS : CUDA_ERROR_LAUNCH_FAILED;
  });
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec *launchable, CUgraph graph, unsigned long long flags) {
  ENTER(NO_CAPTURE);
  REQUIRE_HANDLE(graph);
  REQUIRE(flags == 0);
  return issue(launchable, {*graph});
}

CUresult cuGraphLaunch(CUgraphExec launchable, CUstream stream) {
  ENTER(NO_CAPTURE);
  REQUIRE_HANDLE(launchable);
  for (const auto &work : launchable->work)
    if (CUresult status = enqueue(stream, work)) return status;
  return CUDA_SUCCESS;
}

CUresult cuGraphExecDestroy(CUgraphExec launchable) {
  ENTER(CONTEXT);
  return retire(launchable);
}

CUresult cuGraphDestroy(CUgraph graph) {
  ENTER(CONTEXT);
  return retire(graph);
}

extern "C" {
/** Clears a fault and the counts of calls, and plans a failure as RL_EMULATOR_FAIL does. */
void emulatorReset(const char *failure) { fault.clear(), calls.clear(), planned = failure; }
/** Also counts each "upload", "download" and "launch" that has run, within a graph or not. */
int emulatorCalls(const char *name) { return calls[name]; }
int emulatorHeld() { return handles.size() + allocations.size() + pinned.size(); }
}
