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
    for (int apart = Team / 2; apart > 0; apart /= 2) part += __shfl_xor_sync(~0U, part, apart);
    if (member == 0) total = part;
}

#else

using Real = float;

template <int Team>
void add_up(std::int32_t& total, int member, std::int32_t part) {
    total = member == 0 ? part : total + part;
}

#endif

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

    static void at(Index index, const Arguments& words) { at(index, words, std::make_index_sequence<kArity>{}); }

    template <std::size_t... Places>
    static void at(Index index, const Arguments& words, std::index_sequence<Places...> /*places*/) {
        Kernel(index, as_argument<Types>(std::get<Places>(words))...);
    }
};

}  // namespace nardy::cuda
