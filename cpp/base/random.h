#pragma once

#include <cstdint>

namespace nardy {

constexpr std::uint64_t kGoldenRatio = 0x9E3779B97F4A7C15ULL;

/// A bijection that spreads every bit over the word (the constants are SplitMix64's).
constexpr std::uint64_t scramble(std::uint64_t x) {
    x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9ULL;
    x = (x ^ (x >> 27)) * 0x94D049BB133111EBULL;
    return x ^ (x >> 31);
}

/// Word `index` of the stream named `key`: counter-based, so any word costs the same.
constexpr std::uint64_t random_word(std::uint64_t key, std::uint64_t index) {
    return scramble(key + (index + 1) * kGoldenRatio);
}

/// Maps a random word to 0..bound-1, with a bias under bound / 2^32.
constexpr int reduce(std::uint64_t word, int bound) {
    return static_cast<int>(((word >> 32) * static_cast<std::uint64_t>(bound)) >> 32);
}

/// A sequential generator that gives the same numbers on every platform.
class Random {
   public:
    constexpr explicit Random(std::uint64_t seed) : key_(scramble(seed)) {}

    constexpr std::uint64_t word() { return random_word(key_, drawn_++); }
    constexpr int below(int bound) { return reduce(word(), bound); }
    constexpr float uniform() { return static_cast<float>(word() >> 40) * 0x1p-24F; }

   private:
    std::uint64_t key_;
    std::uint64_t drawn_ = 0;
};

}  // namespace nardy
