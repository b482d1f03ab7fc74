// The few words in which OpenCL C and CUDA C++ differ.

#ifdef __OPENCL_VERSION__

#pragma OPENCL FP_CONTRACT OFF
#if HAS_FLOAT64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

typedef long i64;
typedef ulong u64;
typedef uint4 u128;

#define KERNEL __kernel __attribute__((reqd_work_group_size(THREADS, 1, 1))) void
#define FUNC static inline
#define GLOBAL __global
#define SHARED __local
#define IN_SHARED __local
#define THREAD ((u32)get_local_id(0))
#define GROUP ((i64)get_group_id(0))
#define BARRIER barrier(CLK_LOCAL_MEM_FENCE)

#else

typedef long long i64;
typedef unsigned long long u64;
typedef uint4 u128;

#define KERNEL extern "C" __global__ void __launch_bounds__(THREADS)
#define FUNC static __device__ __forceinline__
#define GLOBAL
#define SHARED __shared__
#define IN_SHARED
#define THREAD ((u32)threadIdx.x)
#define GROUP ((i64)blockIdx.x)
#define BARRIER __syncthreads()

#define atomic_max atomicMax
#define atomic_cmpxchg atomicCAS
#define as_float __uint_as_float
#define as_uint __float_as_uint
#define as_double(bits) __longlong_as_double((i64)(bits))
#define as_ulong(v) ((u64)__double_as_longlong(v))

#endif

typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned int u32;
