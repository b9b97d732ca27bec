#include "kernels/kernels.h"

#include <string>

#include "base/error.h"
#include "kernels/common.h"

#if defined(NARDY_X86) && defined(_MSC_VER)
#include <intrin.h>
#endif

namespace nardy {
namespace {

#ifdef NARDY_X86
struct X86Support {
    bool avx2;
    bool avx512;
};

X86Support x86_support() {
#ifdef _MSC_VER
    std::array<int, 4> basic{};
    std::array<int, 4> extended{};
    __cpuid(basic.data(), 1);
    __cpuidex(extended.data(), 7, 0);
    const auto has = [](auto word, std::uint32_t bits) { return (static_cast<std::uint32_t>(word) & bits) == bits; };
    const auto saved_registers = has(basic[2], 1U << 27) ? _xgetbv(0) : 0;
    const bool avx2 = has(saved_registers, 0x6) && has(extended[1], 0x128);
    return {avx2, avx2 && has(saved_registers, 0xE6) && has(extended[1], 0xC0030000) && has(extended[2], 1U << 11)};
#else
    const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
    return {avx2, avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
                      __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl") &&
                      __builtin_cpu_supports("avx512vnni")};
#endif
}
#endif

}  // namespace

std::vector<const Kernels*> available_kernels() {
    std::vector<const Kernels*> found;
#ifdef NARDY_X86
    const X86Support support = x86_support();
    if (support.avx512) found.push_back(&kAvx512Kernels);
    if (support.avx2) found.push_back(&kAvx2Kernels);
#endif
#ifdef NARDY_ARM64
    found.push_back(&kNeonKernels);
#endif
#ifdef NARDY_WASM
    found.push_back(&kWasmKernels);
#endif
    found.push_back(&kPortableKernels);
    return found;
}

const Kernels& choose_kernels(std::string_view name) {
    std::string names;
    for (const Kernels* kernels : available_kernels()) {
        if (name.empty() || name == kernels->name) return *kernels;
        names += (names.empty() ? "" : ", ") + std::string(kernels->name);
    }
    throw Error("no kernel called '" + std::string(name) + "' runs on this processor; it has " + names);
}

}  // namespace nardy
