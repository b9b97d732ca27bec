#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "network/cube_weights.h"
#include "network/weights.h"

namespace nardy {

struct NetworkFile {
    /// The CRC-32 of the payload.
    std::uint32_t checksum;
    /// One, or a scout and then a judge.
    std::vector<Weights> networks;
    PrunerWeights pruner;
    /// Null before version 3.
    std::unique_ptr<CubeWeights> cube;
};

/// Reads any version; docs/formats.md has the layouts. Throws Error if the file is damaged or from a later release.
NetworkFile read_network_file(std::span<const std::byte> file);

/// The checksum that a file's header states.
std::uint32_t stated_checksum(std::span<const std::byte> file);

}  // namespace nardy
