// The module holds only the fast network.
#include "base/embedded.h"
#include "base/error.h"

namespace nardy {

std::span<const std::byte> embedded_strong() {
    throw Error("only 'fast' is built in: give another network's file as bytes");
}

}  // namespace nardy
