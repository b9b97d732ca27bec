#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "network/shape.h"

namespace nardy {

/// Plain C++, and the definition of what the other instruction sets must compute.
struct Portable {
    static constexpr int kLanes = 16;
    /// How many vectors a loop may keep in registers.
    static constexpr int kTile = 4;
    using Words = std::array<std::int16_t, kLanes>;
    using Sums = std::array<std::int32_t, kLanes / 2>;

    template <typename Lane>
    static Words each(Lane lane) {
        Words words;
        for (int i = 0; i < kLanes; ++i) words[i] = static_cast<std::int16_t>(lane(i));
        return words;
    }
    static int saturate(int value) { return std::clamp(value, -32768, 32767); }

    static Words load(const std::int16_t* from) {
        return each([&](int i) { return from[i]; });
    }
    static Sums load(const std::int32_t* from) {
        Sums sums;
        std::copy_n(from, sums.size(), sums.begin());
        return sums;
    }
    static void store(std::int16_t* to, const Words& words) { std::copy_n(words.begin(), words.size(), to); }
    static void store(std::int32_t* to, const Sums& sums) { std::copy_n(sums.begin(), sums.size(), to); }
    static Words repeat(std::int16_t value) {
        return each([&](int) { return value; });
    }
    static Words repeat_pair(std::int32_t pair) {
        return each([&](int i) { return pair >> (16 * (i % 2)); });
    }
    static Sums zero_sums() { return {}; }

    static Words add(const Words& a, const Words& b) {
        return each([&](int i) { return a[i] + b[i]; });
    }
    static Words sub(const Words& a, const Words& b) {
        return each([&](int i) { return a[i] - b[i]; });
    }
    static Words add_saturating(const Words& a, const Words& b) {
        return each([&](int i) { return saturate(a[i] + b[i]); });
    }
    static Words clamp(const Words& a, std::int16_t most) {
        return each([&](int i) { return std::clamp<std::int16_t>(a[i], 0, most); });
    }
    static Words times_eight(const Words& a) {
        return each([&](int i) { return a[i] * 8; });
    }
    /// The rounded product of two fractions; `a` is never negative.
    static Words multiply_q15(const Words& a, const Words& b) {
        return each([&](int i) { return (a[i] * b[i] + (1 << 14)) >> 15; });
    }

    /// Each is 0 to kMostByteFactor, so two products with bytes always fit a word.
    struct TwoFactors {
        int of_a;
        int of_b;
    };
    static TwoFactors two_factors(int of_a, int of_b) { return {of_a, of_b}; }
    /// Here `a` and `b` are signed bytes, in blocks of 16. A word of the result is a byte of `a` times its factor, plus
    /// the same byte of `b` times its own. This takes the first 8 bytes of each block.
    static Words weigh_first_bytes(const Words& a, const Words& b, TwoFactors factors) {
        return weigh_bytes(a, b, factors, 0);
    }
    /// The same for the last 8.
    static Words weigh_last_bytes(const Words& a, const Words& b, TwoFactors factors) {
        return weigh_bytes(a, b, factors, kBytesInRun);
    }
    static Words weigh_bytes(const Words& a, const Words& b, TwoFactors factors, int first) {
        using Bytes = std::array<std::int8_t, sizeof(Words)>;
        const auto bytes_of_a = std::bit_cast<Bytes>(a);
        const auto bytes_of_b = std::bit_cast<Bytes>(b);
        return each([&](int i) {
            const int byte = i / kBytesInRun * 2 * kBytesInRun + first + i % kBytesInRun;
            return bytes_of_a[byte] * factors.of_a + bytes_of_b[byte] * factors.of_b;
        });
    }

    /// Adds to each sum the products of two neighbouring lanes.
    static Sums add_pairs(Sums sums, const Words& a, const Words& b) {
        for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += a[2 * i] * b[2 * i] + a[2 * i + 1] * b[2 * i + 1];
        return sums;
    }
    /// The same in fewer instructions that may wait longer for `sums`: for loops that keep many.
    static Sums fuse_pairs(const Sums& sums, const Words& a, const Words& b) { return add_pairs(sums, a, b); }
    static std::int32_t total(const Sums& sums) {
        std::int32_t all = 0;
        for (const std::int32_t sum : sums) all += sum;
        return all;
    }
    /// Drops the weights' fractional bits and saturates.
    static Words narrow(const Sums& low, const Sums& high) {
        return each([&](int i) { return saturate((i < kLanes / 2 ? low : high)[i % (kLanes / 2)] >> kDenseBits); });
    }

    /// For words that are not negative.
    static std::uint32_t nonzero_pairs(const Words& a) {
        std::uint32_t mask = 0;
        for (std::size_t i = 0; i < kLanes / 2; ++i)
            mask |= bit_if((a[2 * i] | a[2 * i + 1]) != 0, static_cast<int>(i));
        return mask;
    }
    /// Compares 32 bytes.
    static std::uint32_t differing_bytes(const std::uint8_t* a, const std::uint8_t* b) {
        std::uint32_t mask = 0;
        for (int i = 0; i < 32; ++i) mask |= bit_if(a[i] != b[i], i);
        return mask;
    }
};

}  // namespace nardy
