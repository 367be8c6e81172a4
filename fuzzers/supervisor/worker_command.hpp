// What starts the worker for a module.
#pragma once

#include "core/module/installation.hpp"
#include "core/module/module.hpp"
#include "support/os/process.hpp"

namespace shapefuzz {

enum class Copies : std::uint8_t { plain, plain_and_traced };

Command worker_command(const Installation& installation, const Module& module, Copies copies);
std::vector<std::string> worker_environment(const Module& module);

}  // namespace shapefuzz
