// The CUDA form. NVRTC compiles it on the user's machine, and takes all that it includes for device code.
#include "cube/appraisal.cpp"
#include "cube/formula.cpp"
#include "cube/learnt.cpp"
#include "cuda/kernels.h"
#include "eval/bearoff.cpp"
#include "network/blockades.cpp"

static_assert(nardy::cuda::kLayout == NARDY_HOST_LAYOUT, "the GPU would lay structs out otherwise than the CPU");

namespace nardy {

__device__ const std::byte* one_sided_table;
__device__ const std::byte* two_sided_table;

/// Without the promise of alignment, entries would be read byte by byte.
std::span<const std::byte> aligned(const std::byte* table, std::size_t size) {
    return {static_cast<const std::byte*>(__builtin_assume_aligned(table, 16)), size};
}

std::span<const std::byte> embedded_one_sided() { return aligned(one_sided_table, sizeof(OneSidedTable)); }
std::span<const std::byte> embedded_two_sided() { return aligned(two_sided_table, sizeof(TwoSidedTable)); }

namespace cuda {

void use_databases(Index /*index*/, const std::byte* one_sided, const std::byte* two_sided) {
    one_sided_table = one_sided;
    two_sided_table = two_sided;
}

}  // namespace cuda
}  // namespace nardy

#define NARDY_LAUNCHABLE(name)                                                                            \
    extern "C" __global__ void nardy_##name(nardy::cuda::Index count, nardy::cuda::Arguments arguments) { \
        const nardy::cuda::Index index = nardy::cuda::Index{blockIdx.x} * blockDim.x + threadIdx.x;       \
        if (index < count) nardy::cuda::Call<&nardy::cuda::name>::at(index, arguments);                   \
    }

NARDY_LAUNCHABLE(use_databases)
NARDY_EACH_KERNEL(NARDY_LAUNCHABLE)
