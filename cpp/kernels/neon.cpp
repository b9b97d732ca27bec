#include "kernels/common.h"

#ifdef NARDY_ARM64
#include "kernels/batch.h"

namespace nardy {
namespace {

struct Neon {
    static constexpr int kLanes = 8;
    static constexpr int kTile = 16;
    using Words = int16x8_t;
    using Sums = int32x4_t;

    static Words load(const std::int16_t* from) { return vld1q_s16(from); }
    static Sums load(const std::int32_t* from) { return vld1q_s32(from); }
    static void store(std::int16_t* to, Words words) { vst1q_s16(to, words); }
    static void store(std::int32_t* to, Sums sums) { vst1q_s32(to, sums); }
    static Words repeat(std::int16_t value) { return vdupq_n_s16(value); }
    static Words repeat_pair(std::int32_t pair) { return vreinterpretq_s16_s32(vdupq_n_s32(pair)); }
    static Sums zero_sums() { return vdupq_n_s32(0); }

    static Words add(Words a, Words b) {
        return vreinterpretq_s16_u16(vaddq_u16(vreinterpretq_u16_s16(a), vreinterpretq_u16_s16(b)));
    }
    static Words sub(Words a, Words b) {
        return vreinterpretq_s16_u16(vsubq_u16(vreinterpretq_u16_s16(a), vreinterpretq_u16_s16(b)));
    }
    static Words add_saturating(Words a, Words b) { return vqaddq_s16(a, b); }
    static Words clamp(Words a, std::int16_t most) { return vminq_s16(vmaxq_s16(a, repeat(0)), repeat(most)); }
    static Words times_eight(Words a) { return vshlq_n_s16(a, 3); }
    static Words multiply_q15(Words a, Words b) { return vqrdmulhq_s16(a, b); }

    struct TwoFactors {
        int8x16_t of_a;
        int8x16_t of_b;
    };
    static TwoFactors two_factors(int of_a, int of_b) {
        return {vdupq_n_s8(static_cast<std::int8_t>(of_a)), vdupq_n_s8(static_cast<std::int8_t>(of_b))};
    }
    static Words weigh_first_bytes(Words a, Words b, const TwoFactors& factors) {
        const Words of_a = vmull_s8(vget_low_s8(vreinterpretq_s8_s16(a)), vget_low_s8(factors.of_a));
        return vmlal_s8(of_a, vget_low_s8(vreinterpretq_s8_s16(b)), vget_low_s8(factors.of_b));
    }
    static Words weigh_last_bytes(Words a, Words b, const TwoFactors& factors) {
        const Words of_a = vmull_high_s8(vreinterpretq_s8_s16(a), factors.of_a);
        return vmlal_high_s8(of_a, vreinterpretq_s8_s16(b), factors.of_b);
    }

    static Sums add_pairs(Sums sums, Words a, Words b) {
        return vaddq_s32(sums, vpaddq_s32(vmull_s16(vget_low_s16(a), vget_low_s16(b)), vmull_high_s16(a, b)));
    }
    static Sums fuse_pairs(Sums sums, Words a, Words b) { return add_pairs(sums, a, b); }
    static std::int32_t total(Sums sums) { return vaddvq_s32(sums); }
    static Words narrow(Sums low, Sums high) {
        return vcombine_s16(vqshrn_n_s32(low, kDenseBits), vqshrn_n_s32(high, kDenseBits));
    }

    static std::uint32_t nonzero_pairs(Words a) {
        static constexpr std::array<std::uint32_t, 4> kBits{1, 2, 4, 8};
        const uint32x4_t pairs = vreinterpretq_u32_s16(a);
        return vaddvq_u32(vandq_u32(vtstq_u32(pairs, pairs), vld1q_u32(kBits.data())));
    }
    static std::uint32_t differing_bytes(const std::uint8_t* a, const std::uint8_t* b) {
        const uint8x16_t bits = vreinterpretq_u8_u64(vdupq_n_u64(0x8040201008040201ULL));
        uint8x16_t mask = vpaddq_u8(vbicq_u8(bits, vceqq_u8(vld1q_u8(a), vld1q_u8(b))),
                                    vbicq_u8(bits, vceqq_u8(vld1q_u8(a + 16), vld1q_u8(b + 16))));
        mask = vpaddq_u8(mask, mask);
        return vgetq_lane_u32(vreinterpretq_u32_u8(vpaddq_u8(mask, mask)), 0);
    }
};

}  // namespace

constinit const Kernels kNeonKernels = make_kernels<Neon>("neon");

}  // namespace nardy
#endif
