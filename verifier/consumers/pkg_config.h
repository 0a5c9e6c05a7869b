// Asks pkg-config what a `.pc` file gives to its users.
#pragma once

#include "consumers/consumer.h"

namespace linkproof {

/// PKG_CONFIG, or else the usual names. `preferred` is the one that a build uses.
std::optional<std::string> findPkgConfig(const std::string& preferred);

/// Makes pkg-config look in an installation first.
void pointPkgConfigAt(const Installation& installation, const ConsumerContext& context);

Expected<Offer> readPcFile(const std::string& program, const std::string& file,
                           const Installation& installation, const Drivers& drivers,
                           const ConsumerContext& context);

}  // namespace linkproof
