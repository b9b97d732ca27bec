#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "network/stacks.h"
#include "network/weights.h"

namespace nardy {

/// The weights of a network file. Immutable, so threads may share it; copies are cheap.
class Network {
   public:
    /// Throws Error if the file is damaged, of an unknown version, or could overflow an integer.
    explicit Network(std::span<const std::byte> file);

    /// The network that is compiled into the library.
    static const Network& standard();

    [[nodiscard]] const Weights& weights() const { return *weights_; }
    [[nodiscard]] const Stacks& stacks() const { return *stacks_; }
    /// The CRC-32 of the file's payload, which names the network.
    [[nodiscard]] std::uint32_t checksum() const { return checksum_; }

   private:
    std::shared_ptr<const Weights> weights_;
    std::shared_ptr<const Stacks> stacks_;
    std::uint32_t checksum_;
};

}  // namespace nardy
