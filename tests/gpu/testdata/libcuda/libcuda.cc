// A stand-in for NVIDIA's driver library, which interprets the PTX that it is given on the host.
//
// It is compiled against the real cuda.h, which fixes its symbols, signatures and constants. Whatever a
// real driver would refuse, or a real GPU might get wrong, aborts the process with the reason.
//
// STANDIN_GPUS lists the devices as "MiB:capability:pools", with commas between.
// STANDIN_VERSION is what cuDriverGetVersion gives. STANDIN_FAULT names a kernel that breaks its context.

#include <cuda.h>

#include <cstdio>
#include <cstdlib>
#include <deque>
#include <mutex>

#include "run.h"

struct CUfunc_st {
	CUmodule module;
	Function *function;
};

struct CUmod_st {
	CUcontext context;
	std::map<std::string, Function> functions;
};

struct CUctx_st {
	u64 capacity = 0, used = 0;
	int capability = 0, pools = 0;
	CUresult broken = CUDA_SUCCESS;
	Memory memory;
	std::map<u64, bool> from_pool;
};

namespace {

constexpr CUdevice first_handle = 40; // so that an ordinal does not pass for a handle

std::mutex mutex;
bool initialized;
auto &gpus = *new std::deque<CUctx_st>;
thread_local CUcontext current;

const char *setting(const char *name, const char *otherwise) { return getenv(name) ? getenv(name) : otherwise; }

template <class F> CUresult checked(const char *name, F body) try {
	std::lock_guard lock(mutex);
	require(initialized, "called before cuInit");
	return body();
} catch (const std::exception &e) {
	fprintf(stderr, "stand-in libcuda: %s: %s\n", name, e.what());
	abort();
}

template <class F> CUresult in_context(const char *name, CUstream stream, F body) {
	return checked(name, [&] {
		require(current, "this thread has no context");
		require(!stream, "not the default stream");
		return current->broken ? current->broken : body();
	});
}

CUctx_st &gpu(CUdevice handle) { return gpus.at(handle - first_handle); }

CUresult allocate(CUdeviceptr *address, size_t size, bool pooled) {
	require(size > 0, "allocated nothing");
	require(!pooled || current->pools, "the device has no memory pools");
	if (size > current->capacity - current->used) return CUDA_ERROR_OUT_OF_MEMORY;
	current->used += size;
	current->from_pool[*address = current->memory.allocate(size)] = pooled;
	return CUDA_SUCCESS;
}

CUresult release(CUdeviceptr address, bool pooled) {
	current->used -= current->memory.release(address);
	require(current->from_pool.extract(address).mapped() == pooled, "freed otherwise than it was allocated");
	return CUDA_SUCCESS;
}

const u64 *parameters(const Function &f, void **extra) {
	const u64 *buffer = nullptr;
	size_t size = 0;
	for (; extra && *extra != CU_LAUNCH_PARAM_END; extra += 2) {
		if (*extra == CU_LAUNCH_PARAM_BUFFER_POINTER) buffer = (const u64 *)extra[1];
		else if (*extra == CU_LAUNCH_PARAM_BUFFER_SIZE) size = *(size_t *)extra[1];
		else require(false, "unknown extra setting");
	}
	require(buffer && size == 8 * f.params.size(), "the arguments do not match the kernel's parameters");
	return buffer;
}

} // namespace

CUresult cuDriverGetVersion(int *version) {
	*version = atoi(setting("STANDIN_VERSION", "12000"));
	return CUDA_SUCCESS;
}

CUresult cuGetErrorString(CUresult error, const char **text) {
	*text = error == CUDA_ERROR_NO_DEVICE ? "no device" : error == CUDA_ERROR_ILLEGAL_ADDRESS ? "illegal address" : nullptr;
	return *text ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuInit(unsigned flags) {
	if (flags) return CUDA_ERROR_INVALID_VALUE;
	int mebibytes, capability, pools, length;
	for (const char *at = setting("STANDIN_GPUS", "256:9:1"); sscanf(at, "%d:%d:%d%n", &mebibytes, &capability, &pools, &length) == 3;) {
		gpus.push_back({u64(mebibytes) << 20, 0, capability, pools});
		at += length + (at[length] == ',');
	}
	initialized = !gpus.empty();
	return initialized ? CUDA_SUCCESS : CUDA_ERROR_NO_DEVICE;
}

CUresult cuDeviceGetCount(int *count) {
	return checked(__func__, [&] { return *count = gpus.size(), CUDA_SUCCESS; });
}

CUresult cuDeviceGet(CUdevice *device, int ordinal) {
	return checked(__func__, [&] { return gpu(*device = first_handle + ordinal), CUDA_SUCCESS; });
}

CUresult cuDeviceGetName(char *name, int length, CUdevice device) {
	return checked(__func__, [&] { return snprintf(name, length, "Stand-in %d.0", gpu(device).capability), CUDA_SUCCESS; });
}

CUresult cuDeviceTotalMem(size_t *bytes, CUdevice device) {
	return checked(__func__, [&] { return *bytes = gpu(device).capacity, CUDA_SUCCESS; });
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device) {
	return checked(__func__, [&] {
		switch (attribute) {
		case CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT: *value = 1; break; // so that small inputs take the paths of large ones
		case CU_DEVICE_ATTRIBUTE_INTEGRATED: *value = 0; break;
		case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR: *value = gpu(device).capability; break;
		case CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED: *value = gpu(device).pools; break;
		default: require(false, "unknown attribute");
		}
		return CUDA_SUCCESS;
	});
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device) {
	return checked(__func__, [&] { return *context = &gpu(device), CUDA_SUCCESS; });
}

CUresult cuCtxSetCurrent(CUcontext context) {
	return checked(__func__, [&] {
		require(std::any_of(gpus.begin(), gpus.end(), [&](CUctx_st &c) { return &c == context; }), "not a context");
		current = context;
		return CUDA_SUCCESS;
	});
}

CUresult cuModuleLoadData(CUmodule *module, const void *image) {
	return in_context(__func__, nullptr, [&] {
		require(current->capability >= 6, "the GPU is too old for the PTX");
		*module = new CUmod_st{current, Parser((const char *)image, current->memory).module()};
		return CUDA_SUCCESS;
	});
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name) {
	return in_context(__func__, nullptr, [&] {
		require(module->functions.count(name) && module->functions[name].entry, "no such kernel");
		*function = new CUfunc_st{module, &module->functions[name]};
		return CUDA_SUCCESS;
	});
}

CUresult cuMemAlloc(CUdeviceptr *address, size_t size) {
	return in_context(__func__, nullptr, [&] { return allocate(address, size, false); });
}

CUresult cuMemAllocAsync(CUdeviceptr *address, size_t size, CUstream stream) {
	return in_context(__func__, stream, [&] { return allocate(address, size, true); });
}

CUresult cuMemFree(CUdeviceptr address) {
	return in_context(__func__, nullptr, [&] { return release(address, false); });
}

CUresult cuMemFreeAsync(CUdeviceptr address, CUstream stream) {
	return in_context(__func__, stream, [&] { return release(address, true); });
}

CUresult cuMemcpyHtoD(CUdeviceptr dst, const void *src, size_t size) {
	return in_context(__func__, nullptr, [&] { return current->memory.write(dst, src, size), CUDA_SUCCESS; });
}

CUresult cuMemcpyDtoH(void *dst, CUdeviceptr src, size_t size) {
	return in_context(__func__, nullptr, [&] { return current->memory.read(dst, src, size), CUDA_SUCCESS; });
}

CUresult cuMemcpyDtoDAsync(CUdeviceptr dst, CUdeviceptr src, size_t size, CUstream stream) {
	return in_context(__func__, stream, [&] {
		require(dst + size <= src || src + size <= dst, "the ranges overlap");
		std::vector<char> bytes(size);
		current->memory.read(bytes.data(), src, size);
		current->memory.write(dst, bytes.data(), size);
		return CUDA_SUCCESS;
	});
}

CUresult cuStreamSynchronize(CUstream stream) {
	return in_context(__func__, stream, [] { return CUDA_SUCCESS; });
}

CUresult cuLaunchKernel(CUfunction handle, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x, unsigned block_y,
	unsigned block_z, unsigned dynamic_shared, CUstream stream, void **list, void **extra) {
	return in_context(__func__, stream, [&] {
		Function &f = *handle->function;
		require(handle->module->context == current, "the kernel belongs to another context");
		require(grid_x > 0 && grid_x <= INT32_MAX && grid_y == 1 && grid_z == 1, "bad grid");
		require(int(block_x) == f.max_threads && block_x <= most_threads && block_y == 1 && block_z == 1, "bad block");
		require(dynamic_shared == 0 && f.shared_bytes <= 48 << 10 && !list, "bad shared memory or parameter list");
		if (f.name == setting("STANDIN_FAULT", "")) current->broken = CUDA_ERROR_ILLEGAL_ADDRESS;
		else launch(current->memory, handle->module->functions, f, grid_x, block_x, parameters(f, extra));
		return CUDA_SUCCESS;
	});
}
