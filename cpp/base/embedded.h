#pragma once

#include <cstddef>
#include <span>

// Files that the build compiles into the library, so that it needs nothing on disk.
namespace nardy {

std::span<const std::byte> embedded_one_sided();
std::span<const std::byte> embedded_two_sided();
std::span<const std::byte> embedded_strong();
std::span<const std::byte> embedded_fast();
std::span<const std::byte> embedded_match_equities();

}  // namespace nardy
