// For NVIDIA's GPUs only, in CUDA or in OpenCL.
#define PREFETCH_TO_L2(address) asm volatile("prefetch.global.L2 [%0];" ::"l"(address))
