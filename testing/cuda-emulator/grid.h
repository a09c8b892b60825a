// The emulated GPU: its memory, and a grid of threads that is checked at every access.
#pragma once

#include <cstddef>
#include <string>

#include "kernel.h"

constexpr size_t MOST_SHARED_BYTES = 48 << 10;

/** Memory that nothing has written. Its address is never used again. */
char *deviceAllocate(size_t bytes);
void deviceFree(char *start, size_t bytes);
void markWritten(char *start, size_t bytes);

/** While none of these exists, touching device memory is a segmentation fault. */
struct DeviceAccess {
  DeviceAccess();
  ~DeviceAccess();
};

/** Runs a launch. Returns its first fault, or nothing. */
std::string runGrid(const EmulatedKernel &kernel, const void *parameter, unsigned blocks, unsigned rows,
                    unsigned threads, size_t sharedBytes);
