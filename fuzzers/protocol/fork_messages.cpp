#include "fuzzers/protocol/fork_messages.hpp"

#include <sys/socket.h>
#include <unistd.h>

#include <cstring>

namespace shapefuzz {
namespace {

// A socket message that holds a process id, and has room to pass file descriptors with it.
class Envelope {
 public:
  explicit Envelope(pid_t& id) : content_{&id, sizeof id} {}
  Envelope(const Envelope&) = delete;
  Envelope& operator=(const Envelope&) = delete;

  msghdr* message() { return &message_; }
  cmsghdr* enclosure() { return CMSG_FIRSTHDR(&message_); }

 private:
  iovec content_;
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(WorkerDescriptors))> room_{};
  msghdr message_{.msg_iov = &content_,
                  .msg_iovlen = 1,
                  .msg_control = room_.data(),
                  .msg_controllen = room_.size()};
};

}  // namespace

std::optional<ForkReceipt> place_order(int channel, const ForkOrder& order) {
  pid_t id = order.id;
  Envelope envelope(id);
  if (id == 0) {
    cmsghdr* enclosure = envelope.enclosure();
    enclosure->cmsg_len = CMSG_LEN(sizeof order.descriptors);
    enclosure->cmsg_level = SOL_SOCKET;
    enclosure->cmsg_type = SCM_RIGHTS;
    std::memcpy(CMSG_DATA(enclosure), order.descriptors.data(), sizeof order.descriptors);
  } else {
    envelope.message()->msg_controllen = 0;
  }
  ForkReceipt receipt;
  if (TEMP_FAILURE_RETRY(sendmsg(channel, envelope.message(), MSG_NOSIGNAL)) != sizeof id ||
      TEMP_FAILURE_RETRY(recv(channel, &receipt, sizeof receipt, MSG_WAITALL)) != sizeof receipt)
    return std::nullopt;
  return receipt;
}

std::optional<ForkOrder> receive_order(int channel) {
  ForkOrder order;
  Envelope envelope(order.id);
  if (TEMP_FAILURE_RETRY(recvmsg(channel, envelope.message(), MSG_WAITALL)) != sizeof order.id)
    return std::nullopt;
  if (cmsghdr* enclosure = envelope.enclosure())
    std::memcpy(order.descriptors.data(), CMSG_DATA(enclosure), sizeof order.descriptors);
  return order;
}

void send_receipt(int channel, const ForkReceipt& receipt) {
  TEMP_FAILURE_RETRY(::send(channel, &receipt, sizeof receipt, MSG_NOSIGNAL));
}

}  // namespace shapefuzz
