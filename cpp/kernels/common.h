#pragma once

// Each kernel source includes this before it enables its instruction set, so that no shared inline function is
// compiled with instructions that another processor lacks.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <memory>

#include "kernels/kernels.h"
#include "network/blockades.h"

#if defined(__x86_64__) || defined(_M_X64)
#define NARDY_X86
#include <immintrin.h>
#elif defined(__aarch64__) || defined(_M_ARM64)
#define NARDY_ARM64
#include <arm_neon.h>
#elif defined(__wasm_simd128__)
#define NARDY_WASM
#include <wasm_simd128.h>
#endif

// Code between these two may use the named instruction sets. MSVC needs no permission.
#define NARDY_PRAGMA(text) _Pragma(#text)
#if defined(__clang__)
#define NARDY_BEGIN_TARGET(sets) NARDY_PRAGMA(clang attribute push(__attribute__((target(sets))), apply_to = function))
#define NARDY_END_TARGET NARDY_PRAGMA(clang attribute pop)
#elif defined(__GNUC__)
#define NARDY_BEGIN_TARGET(sets) NARDY_PRAGMA(GCC target(sets))
#define NARDY_END_TARGET
#else
#define NARDY_BEGIN_TARGET(sets)
#define NARDY_END_TARGET
#endif

// GCC copies a sum between registers at each step of a loop unless its type has the lanes that the loop adds.
#ifdef __GNUC__
#define NARDY_INT32_VECTOR(type) std::int32_t __attribute__((vector_size(sizeof(type))))
#else
#define NARDY_INT32_VECTOR(type) type
#endif

namespace nardy {

/// For each byte, the numbers of its set bits, and then zeros.
inline constexpr auto kSetBits = [] {
    std::array<std::array<std::uint16_t, 8>, 256> table{};
    for (unsigned byte = 0; byte < table.size(); ++byte) {
        std::size_t count = 0;
        for (unsigned rest = byte; rest != 0; rest &= rest - 1) {
            table[byte][count++] = static_cast<std::uint16_t>(std::countr_zero(rest));
        }
    }
    return table;
}();

extern const Kernels kPortableKernels;
extern const Kernels kAvx2Kernels;
extern const Kernels kAvx512Kernels;
extern const Kernels kNeonKernels;
extern const Kernels kWasmKernels;

}  // namespace nardy
