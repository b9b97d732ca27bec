#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

// A kernel is a function of an index, and then of pointers and whole numbers. A GPU gives each index a thread, and the
// host form calls it for each in turn. This file holds all that differs between the two.
namespace nardy::cuda {

using Index = std::int64_t;

#ifdef __CUDACC__

/// The numbers of matrix products: 16-bit floats.
class Real {
   public:
    Real() = default;
    Real(float value) { asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits_) : "f"(value)); }
    operator float() const {
        float value;
        asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits_));
        return value;
    }

   private:
    std::uint16_t bits_;
};

/// Sets `total` to the sum of `part` over a team of neighbouring indices. Every index of the kernel must call it.
template <int Team>
void add_up(std::int32_t& total, int member, std::int32_t part) {
    // Only the team's own lanes are named, because the last warp of a launch need not be full.
    const unsigned lanes = ((1U << Team) - 1) << (threadIdx.x % warpSize - member);
    for (int apart = Team / 2; apart > 0; apart /= 2) part += __shfl_xor_sync(lanes, part, apart);
    if (member == 0) total = part;
}

#else

/// Here they have 32 bits. It is a class so that a kernel's signature tells them from floats that always have 32.
class Real {
   public:
    Real() = default;
    Real(float value) : value_(value) {}
    operator float() const { return value_; }

   private:
    float value_;
};

template <int Team>
void add_up(std::int32_t& total, int member, std::int32_t part) {
    total = member == 0 ? part : total + part;
}

#endif

/// As many numbers as one of a GPU's widest loads brings.
struct alignas(16) Pack {
    std::array<Real, 8> numbers;
};

/// What a parameter points to, or else its own type.
template <typename Parameter>
using Element = std::remove_cv_t<std::remove_pointer_t<Parameter>>;

template <typename Type>
constexpr bool kIsOfReals = std::is_same_v<Type, Real> || std::is_same_v<Type, Pack>;

/// A kernel's arguments after its index.
using Arguments = std::array<std::int64_t, 12>;

template <typename Type>
Type as_argument(std::int64_t word) {
    if constexpr (std::is_pointer_v<Type>) {
        return reinterpret_cast<Type>(word);  // NOLINT(performance-no-int-to-ptr): a tensor's address
    } else {
        return static_cast<Type>(word);
    }
}

template <auto Kernel>
struct Call;

template <typename... Types, void (*Kernel)(Index, Types...)>
struct Call<Kernel> {
    static constexpr std::size_t kArity = sizeof...(Types);
    /// It changes with the size or the alignment of anything that both forms must lay out alike.
    static constexpr std::size_t kLayout =
        ((kIsOfReals<Element<Types>> ? 0 : sizeof(Element<Types>) * alignof(Element<Types>)) + ...);

    static void at(Index index, const Arguments& words) { at(index, words, std::make_index_sequence<kArity>{}); }

    template <std::size_t... Places>
    static void at(Index index, const Arguments& words, std::index_sequence<Places...> /*places*/) {
        Kernel(index, as_argument<Types>(std::get<Places>(words))...);
    }
};

}  // namespace nardy::cuda
