#include "kernels/common.h"

#ifdef NARDY_X86
NARDY_BEGIN_TARGET("avx512f,avx512bw,avx512dq,avx512vl,avx512vnni,avx2,bmi,bmi2,lzcnt,popcnt")
#include "kernels/batch.h"

namespace nardy {
namespace {

// The zero-masking forms, with every lane kept, are the plain instructions; GCC 12 warns falsely about the plain names.
struct Avx512 {
    static constexpr int kLanes = 32;
    static constexpr int kTile = 16;
    using Words = __m512i;
    using Sums = NARDY_INT32_VECTOR(__m512i);

    static Words load(const std::int16_t* from) { return _mm512_loadu_si512(from); }
    static Sums load(const std::int32_t* from) { return Sums(_mm512_loadu_si512(from)); }
    static void store(std::int16_t* to, Words words) { _mm512_storeu_si512(to, words); }
    static void store(std::int32_t* to, Sums sums) { _mm512_storeu_si512(to, Words(sums)); }
    static Words repeat(std::int16_t value) { return _mm512_set1_epi16(value); }
    static Words repeat_pair(std::int32_t pair) { return _mm512_set1_epi32(pair); }
    static Sums zero_sums() { return Sums{}; }

    static Words add(Words a, Words b) { return _mm512_add_epi16(a, b); }
    static Words sub(Words a, Words b) { return _mm512_sub_epi16(a, b); }
    static Words add_saturating(Words a, Words b) { return _mm512_adds_epi16(a, b); }
    static Words clamp(Words a, std::int16_t most) {
        return _mm512_min_epi16(_mm512_max_epi16(a, repeat(0)), repeat(most));
    }
    static Words times_eight(Words a) { return _mm512_slli_epi16(a, 3); }
    static Words multiply_q15(Words a, Words b) { return _mm512_mulhrs_epi16(a, b); }

    using TwoFactors = Words;
    static TwoFactors two_factors(int of_a, int of_b) { return repeat(static_cast<std::int16_t>(of_a | of_b << 8)); }
    static Words weigh_first_bytes(Words a, Words b, TwoFactors factors) {
        return _mm512_maddubs_epi16(factors, _mm512_unpacklo_epi8(a, b));
    }
    static Words weigh_last_bytes(Words a, Words b, TwoFactors factors) {
        return _mm512_maddubs_epi16(factors, _mm512_unpackhi_epi8(a, b));
    }

    static Sums add_pairs(Sums sums, Words a, Words b) {
        return Sums(_mm512_add_epi32(Words(sums), _mm512_madd_epi16(a, b)));
    }
    static Sums fuse_pairs(Sums sums, Words a, Words b) { return Sums(_mm512_dpwssd_epi32(Words(sums), a, b)); }
    static std::int32_t total(Sums sums) {
        const __m256i half = _mm256_add_epi32(_mm512_maskz_extracti64x4_epi64(0xFF, Words(sums), 0),
                                              _mm512_maskz_extracti64x4_epi64(0xFF, Words(sums), 1));
        __m128i quarter = _mm_add_epi32(_mm256_castsi256_si128(half), _mm256_extracti128_si256(half, 1));
        quarter = _mm_add_epi32(quarter, _mm_shuffle_epi32(quarter, 0x4E));
        return _mm_cvtsi128_si32(_mm_add_epi32(quarter, _mm_shuffle_epi32(quarter, 0xB1)));
    }
    static Words narrow(Sums low, Sums high) {
        const Words packed = _mm512_packs_epi32(_mm512_maskz_srai_epi32(0xFFFF, Words(low), kDenseBits),
                                                _mm512_maskz_srai_epi32(0xFFFF, Words(high), kDenseBits));
        return _mm512_maskz_permutexvar_epi64(0xFF, _mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7), packed);
    }

    static std::uint32_t nonzero_pairs(Words a) { return _mm512_test_epi32_mask(a, a); }
    static std::uint32_t differing_bytes(const std::uint8_t* a, const std::uint8_t* b) {
        return _mm256_cmpneq_epi8_mask(_mm256_loadu_epi8(a), _mm256_loadu_epi8(b));
    }
};

}  // namespace

constinit const Kernels kAvx512Kernels = make_kernels<Avx512>("avx512");

}  // namespace nardy
NARDY_END_TARGET
#endif
