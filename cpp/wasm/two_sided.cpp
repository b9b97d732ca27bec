// The two-sided database would be most of a download, so it is computed when it is first needed.
#include "base/embedded.h"
#include "eval/bearoff_solver.h"

std::span<const std::byte> nardy::embedded_two_sided() {
    static const auto table = solve_two_sided();
    return std::as_bytes(std::span(*table));
}
