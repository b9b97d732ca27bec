#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string_view>
#include <vector>

#include "cuda/loop.h"

namespace nardy::cuda {

/// What a kernel takes in one place after its index, so that each argument can be checked before a launch.
struct Parameter {
    bool is_pointer = false;
    /// Of the number, or of what is pointed to: NumPy's name for it, or "real", or "struct".
    std::string_view type;
    std::size_t size = 0;
    std::size_t alignment = 0;
};

/// By the name of each kernel.
std::map<std::string_view, std::vector<Parameter>> kernel_parameters();

/// The host form: calls a kernel for each index below `count`. It trusts the addresses among `arguments`.
/// Throws Error for an unknown kernel, or the wrong number of arguments.
void run_on_host(std::string_view kernel, Index count, std::span<const std::int64_t> arguments);

}  // namespace nardy::cuda
