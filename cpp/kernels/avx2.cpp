#include "kernels/common.h"

#ifdef NARDY_X86
NARDY_BEGIN_TARGET("avx2,bmi,bmi2,lzcnt,popcnt")
#include "kernels/batch.h"

namespace nardy {
namespace {

struct Avx2 {
    static constexpr int kLanes = 16;
    static constexpr int kTile = 8;
    using Words = __m256i;
    using Sums = NARDY_INT32_VECTOR(__m256i);

    static Words load(const void* from) { return _mm256_loadu_si256(static_cast<const __m256i*>(from)); }
    static Sums load(const std::int32_t* from) { return Sums(load(static_cast<const void*>(from))); }
    static void store(void* to, Words words) { _mm256_storeu_si256(static_cast<__m256i*>(to), words); }
    static void store(std::int32_t* to, Sums sums) { store(static_cast<void*>(to), Words(sums)); }
    static Words repeat(std::int16_t value) { return _mm256_set1_epi16(value); }
    static Words repeat_pair(std::int32_t pair) { return _mm256_set1_epi32(pair); }
    static Sums zero_sums() { return Sums{}; }

    static Words add(Words a, Words b) { return _mm256_add_epi16(a, b); }
    static Words sub(Words a, Words b) { return _mm256_sub_epi16(a, b); }
    static Words add_saturating(Words a, Words b) { return _mm256_adds_epi16(a, b); }
    static Words clamp(Words a, std::int16_t most) {
        return _mm256_min_epi16(_mm256_max_epi16(a, repeat(0)), repeat(most));
    }
    static Words times_eight(Words a) { return _mm256_slli_epi16(a, 3); }
    static Words multiply_q15(Words a, Words b) { return _mm256_mulhrs_epi16(a, b); }

    using TwoFactors = Words;
    static TwoFactors two_factors(int of_a, int of_b) { return repeat(static_cast<std::int16_t>(of_a | of_b << 8)); }
    static Words weigh_first_bytes(Words a, Words b, TwoFactors factors) {
        return _mm256_maddubs_epi16(factors, _mm256_unpacklo_epi8(a, b));
    }
    static Words weigh_last_bytes(Words a, Words b, TwoFactors factors) {
        return _mm256_maddubs_epi16(factors, _mm256_unpackhi_epi8(a, b));
    }

    static Sums add_pairs(Sums sums, Words a, Words b) {
        return Sums(_mm256_add_epi32(Words(sums), _mm256_madd_epi16(a, b)));
    }
    static Sums fuse_pairs(Sums sums, Words a, Words b) { return add_pairs(sums, a, b); }
    static std::int32_t total(Sums sums) {
        __m128i half = _mm_add_epi32(_mm256_castsi256_si128(Words(sums)), _mm256_extracti128_si256(Words(sums), 1));
        half = _mm_add_epi32(half, _mm_shuffle_epi32(half, 0x4E));
        return _mm_cvtsi128_si32(_mm_add_epi32(half, _mm_shuffle_epi32(half, 0xB1)));
    }
    static Words narrow(Sums low, Sums high) {
        const Words packed =
            _mm256_packs_epi32(_mm256_srai_epi32(Words(low), kDenseBits), _mm256_srai_epi32(Words(high), kDenseBits));
        return _mm256_permute4x64_epi64(packed, 0xD8);
    }

    static std::uint32_t nonzero_pairs(Words a) {
        return static_cast<std::uint32_t>(_mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpgt_epi32(a, repeat(0)))));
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
