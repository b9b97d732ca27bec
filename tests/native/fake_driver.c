// Stands in for NVIDIA's driver, so that a test can see what reaches it through NVIDIA's own Python bindings. It keeps
// the driver's rule that a thread needs a current context.
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>

enum { kSuccess = 0, kOutOfMemory = 2, kInvalidContext = 201 };

static _Thread_local int contexts_pushed;

int cuInit(unsigned flags) { return (int)flags; }

int cuDriverGetVersion(int* version) {
    *version = 13020;
    return kSuccess;
}

int cuDeviceGet(int* device, int ordinal) {
    *device = ordinal;
    return kSuccess;
}

int cuDevicePrimaryCtxRetain(intptr_t* context, int device) {
    *context = 7 + device;
    return kSuccess;
}

int cuCtxPushCurrent(intptr_t context) {
    contexts_pushed += context == 7;
    return kSuccess;
}

int cuCtxPopCurrent(intptr_t* context) {
    *context = 7;
    --contexts_pushed;
    return kSuccess;
}

int cuModuleLoadData(intptr_t* module, const char* image) {
    *module = 1;
    printf("load %s\n", image);
    return contexts_pushed > 0 ? kSuccess : kInvalidContext;
}

int cuModuleGetFunction(intptr_t* function, intptr_t module, const char* name) {
    *function = module;
    printf("find %s\n", name);
    return kSuccess;
}

int cuLaunchKernel(intptr_t function, unsigned blocks, unsigned grid_y, unsigned grid_z, unsigned threads,
                   unsigned block_y, unsigned block_z, unsigned shared_bytes, intptr_t stream, long long** arguments,
                   void** extra) {
    if (contexts_pushed <= 0) return kInvalidContext;
    if (function != 1 || shared_bytes != 0 || extra != NULL || *arguments[0] == 13) return kOutOfMemory;
    printf("launch %u of %u on %ld: %lld, %lld, %lld\n", blocks * grid_y * grid_z, threads * block_y * block_z,
           (long)stream, *arguments[0], arguments[1][0], arguments[1][1]);
    return kSuccess;
}

int cuGetProcAddress_v2(const char* name, void** function, int version, uint64_t flags, int* status) {
    (void)version, (void)flags, (void)status;
    *function = dlsym(dlopen("libcuda.so.1", RTLD_NOW), name);
    return kSuccess;
}
