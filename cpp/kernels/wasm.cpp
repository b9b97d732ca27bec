#include "kernels/common.h"

#ifdef NARDY_WASM
#include "kernels/batch.h"

namespace nardy {
namespace {

struct Wasm {
    static constexpr int kLanes = 8;
    static constexpr int kTile = 8;
    using Words = std::int16_t __attribute__((vector_size(16)));
    using Sums = v128_t;

    static Words load(const std::int16_t* from) { return Words(wasm_v128_load(from)); }
    static Sums load(const std::int32_t* from) { return wasm_v128_load(from); }
    static void store(std::int16_t* to, Words words) { wasm_v128_store(to, Sums(words)); }
    static void store(std::int32_t* to, Sums sums) { wasm_v128_store(to, sums); }
    static Words repeat(std::int16_t value) { return Words(wasm_i16x8_splat(value)); }
    static Words repeat_pair(std::int32_t pair) { return Words(wasm_i32x4_splat(pair)); }
    static Sums zero_sums() { return Sums{}; }

    static Words add(Words a, Words b) { return Words(wasm_i16x8_add(Sums(a), Sums(b))); }
    static Words sub(Words a, Words b) { return Words(wasm_i16x8_sub(Sums(a), Sums(b))); }
    static Words add_saturating(Words a, Words b) { return Words(wasm_i16x8_add_sat(Sums(a), Sums(b))); }
    static Words clamp(Words a, std::int16_t most) {
        return Words(wasm_i16x8_min(wasm_i16x8_max(Sums(a), Sums{}), wasm_i16x8_splat(most)));
    }
    static Words times_eight(Words a) { return Words(wasm_i16x8_shl(Sums(a), 3)); }
    static Words multiply_q15(Words a, Words b) { return Words(wasm_i16x8_q15mulr_sat(Sums(a), Sums(b))); }

    struct TwoFactors {
        Words of_a;
        Words of_b;
    };
    static TwoFactors two_factors(int of_a, int of_b) {
        return {repeat(static_cast<std::int16_t>(of_a)), repeat(static_cast<std::int16_t>(of_b))};
    }
    static Words weigh_first_bytes(Words a, Words b, const TwoFactors& factors) {
        return Words(wasm_i16x8_extend_low_i8x16(Sums(a))) * factors.of_a +
               Words(wasm_i16x8_extend_low_i8x16(Sums(b))) * factors.of_b;
    }
    static Words weigh_last_bytes(Words a, Words b, const TwoFactors& factors) {
        return Words(wasm_i16x8_extend_high_i8x16(Sums(a))) * factors.of_a +
               Words(wasm_i16x8_extend_high_i8x16(Sums(b))) * factors.of_b;
    }

    static Sums add_pairs(Sums sums, Words a, Words b) {
        return wasm_i32x4_add(sums, wasm_i32x4_dot_i16x8(Sums(a), Sums(b)));
    }
    static Sums fuse_pairs(Sums sums, Words a, Words b) { return add_pairs(sums, a, b); }
    static std::int32_t total(Sums sums) { return sums[0] + sums[1] + sums[2] + sums[3]; }
    static Words narrow(Sums low, Sums high) {
        return Words(wasm_i16x8_narrow_i32x4(wasm_i32x4_shr(low, kDenseBits), wasm_i32x4_shr(high, kDenseBits)));
    }

    static std::uint32_t nonzero_pairs(Words a) { return wasm_i32x4_bitmask(wasm_i32x4_gt(Sums(a), Sums{})); }
    static std::uint32_t differing_bytes(const std::uint8_t* a, const std::uint8_t* b) {
        const auto half = [&](int first) {
            return wasm_i8x16_bitmask(wasm_i8x16_eq(wasm_v128_load(a + first), wasm_v128_load(b + first)));
        };
        return ~(half(0) | half(16) << 16);
    }
};

}  // namespace

constinit const Kernels kWasmKernels = make_kernels<Wasm>("wasm");

}  // namespace nardy
#endif
