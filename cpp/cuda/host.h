#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "cuda/loop.h"

namespace nardy::cuda {

/// The host form: calls a kernel for each index below `count`. It trusts the addresses among `arguments`.
/// Throws Error for an unknown kernel, or the wrong number of arguments.
void run_on_host(std::string_view kernel, Index count, std::span<const std::int64_t> arguments);

}  // namespace nardy::cuda
