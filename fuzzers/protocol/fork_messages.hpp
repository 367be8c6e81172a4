// What a supervisor and a fork server say to each other: one receipt for each order.
#pragma once

#include <array>

#include "support/os/process.hpp"

namespace shapefuzz {

// Where a worker prints, its channel, and the memory of its status.
using WorkerDescriptors = std::array<int, 3>;

struct ForkOrder {
  // A worker to reap if it has ended. With 0, the order is to fork one with these descriptors.
  pid_t id = 0;
  WorkerDescriptors descriptors{};
};

struct ForkReceipt {
  pid_t id = 0;  // Negative if the fork failed.
  std::optional<Process::Ending> ending;
};

// Nothing if the server has gone.
std::optional<ForkReceipt> place_order(int channel, const ForkOrder& order);

// Nothing if the supervisor has gone. The descriptors are the receiver's to close.
std::optional<ForkOrder> receive_order(int channel);
void send_receipt(int channel, const ForkReceipt& receipt);

}  // namespace shapefuzz
