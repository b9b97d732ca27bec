#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <span>
#include <vector>

#include "network/shape.h"

namespace nardy {

constexpr std::size_t kCacheLine = 64;

template <int Width>
struct alignas(kCacheLine) Row : std::array<std::int16_t, Width> {};

/// Rows of 16-bit numbers that begin on a cache line. A new matrix is uninitialised.
class Matrix {
   public:
    Matrix() = default;
    Matrix(std::size_t rows, std::size_t width)
        : rows_(rows),
          width_(width),
          numbers_(static_cast<std::int16_t*>(::operator new(rows * width * sizeof(std::int16_t), kAlignment))) {}

    [[nodiscard]] int rows() const { return static_cast<int>(rows_); }
    [[nodiscard]] int width() const { return static_cast<int>(width_); }
    const std::int16_t* operator[](std::size_t row) const { return numbers_.get() + row * width_; }
    std::int16_t* operator[](std::size_t row) { return numbers_.get() + row * width_; }
    [[nodiscard]] std::span<std::int16_t> numbers() { return {numbers_.get(), rows_ * width_}; }

   private:
    static constexpr std::align_val_t kAlignment{kCacheLine};

    struct Free {
        void operator()(std::int16_t* numbers) const { ::operator delete(numbers, kAlignment); }
    };

    std::size_t rows_ = 0;
    std::size_t width_ = 0;
    std::unique_ptr<std::int16_t, Free> numbers_;
};

struct Dense {
    /// Row p holds, for each output in turn, its weights for inputs 2p and 2p + 1.
    Matrix pairs;
    std::vector<std::int32_t> bias;
};

struct Head {
    Dense second;
    std::vector<Dense> middle;
    Dense output;
};

/// One layer of a chained network.
struct Link {
    /// A unit is its sum, if that is positive, times its gain. So each row of `onward` can use the whole of a byte.
    Matrix gains;
    /// For each unit, its weights for the later layers' sums. They are bytes: a run for the first half of a layer, then
    /// the matching run for its second half, and so on in turns.
    Matrix onward;
    Dense output;
};

/// A network that values positions.
struct Weights {
    Shape shape;
    Matrix checkers;
    Matrix bias;
    Matrix features;
    std::vector<Head> heads;  ///< if gated
    std::vector<Link> chain;  ///< if chained
};

/// Scores the plays of one roll, so that the other networks need only see the promising ones.
struct PrunerWeights {
    Matrix position;
    Matrix context;
    Matrix change;
    Matrix output;
};

}  // namespace nardy
