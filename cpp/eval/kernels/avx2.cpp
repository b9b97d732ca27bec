#include "eval/kernels/common.h"

#ifdef NARDY_X86
NARDY_BEGIN_TARGET("avx2,bmi,bmi2,lzcnt,popcnt")
#include "eval/kernels/layers.h"

namespace nardy {
namespace {

struct Avx2 {
    static constexpr int kLanes = 16;
    static constexpr int kTile = 8;
    using Words = __m256i;
    using Sums = __m256i;

    static __m256i load(const void* from) { return _mm256_loadu_si256(static_cast<const __m256i*>(from)); }
    static void store(void* to, __m256i value) { _mm256_storeu_si256(static_cast<__m256i*>(to), value); }
    static Words repeat(std::int16_t value) { return _mm256_set1_epi16(value); }
    static Words repeat_pair(std::int32_t pair) { return _mm256_set1_epi32(pair); }
    static Sums zero_sums() { return _mm256_setzero_si256(); }

    static Words add(Words a, Words b) { return _mm256_add_epi16(a, b); }
    static Words sub(Words a, Words b) { return _mm256_sub_epi16(a, b); }
    static Words add_saturating(Words a, Words b) { return _mm256_adds_epi16(a, b); }
    static Words clamp(Words a, std::int16_t most) {
        return _mm256_min_epi16(_mm256_max_epi16(a, repeat(0)), repeat(most));
    }
    static Words times_eight(Words a) { return _mm256_slli_epi16(a, 3); }
    static Words multiply_q15(Words a, Words b) { return _mm256_mulhrs_epi16(a, b); }

    static Sums add_pairs(Sums sums, Words a, Words b) { return _mm256_add_epi32(sums, _mm256_madd_epi16(a, b)); }
    static std::int32_t total(Sums sums) {
        __m128i half = _mm_add_epi32(_mm256_castsi256_si128(sums), _mm256_extracti128_si256(sums, 1));
        half = _mm_add_epi32(half, _mm_shuffle_epi32(half, 0x4E));
        return _mm_cvtsi128_si32(_mm_add_epi32(half, _mm_shuffle_epi32(half, 0xB1)));
    }
    static Words narrow(Sums low, Sums high) {
        const Words packed =
            _mm256_packs_epi32(_mm256_srai_epi32(low, kDenseBits), _mm256_srai_epi32(high, kDenseBits));
        return _mm256_permute4x64_epi64(packed, 0xD8);
    }

    static std::uint32_t nonzero_pairs(Words a) {
        return static_cast<std::uint32_t>(_mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpgt_epi32(a, zero_sums()))));
    }
    static std::uint32_t differing_bytes(const std::uint8_t* a, const std::uint8_t* b) {
        return ~static_cast<std::uint32_t>(_mm256_movemask_epi8(_mm256_cmpeq_epi8(load(a), load(b))));
    }
};

}  // namespace

constinit const Kernels kAvx2Kernels = make_kernels<Avx2>("avx2");

}  // namespace nardy
NARDY_END_TARGET
#endif
