// What starts the worker for a module.
#pragma once

#include "core/installation.hpp"
#include "core/module.hpp"
#include "core/process.hpp"

namespace shapefuzz {

enum class Copies : std::uint8_t { plain, plain_and_traced };

Command worker_command(const Installation& installation, const Module& module, Copies copies);
std::vector<std::string> worker_environment(const Module& module);

}  // namespace shapefuzz
