#include "fuzzers/protocol/fork_messages.hpp"

#include <sys/socket.h>
#include <unistd.h>

#include <cstring>

namespace shapefuzz {
namespace {

// A socket message that holds a process id, and has room to pass file descriptors with it.
class FdMessage {
 public:
  explicit FdMessage(pid_t& id) : content_{&id, sizeof id} {}
  FdMessage(const FdMessage&) = delete;
  FdMessage& operator=(const FdMessage&) = delete;

  msghdr* message() { return &message_; }
  cmsghdr* control() { return CMSG_FIRSTHDR(&message_); }

 private:
  iovec content_;
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(WorkerDescriptors))> control_buffer_{};
  msghdr message_{.msg_iov = &content_,
                  .msg_iovlen = 1,
                  .msg_control = control_buffer_.data(),
                  .msg_controllen = control_buffer_.size()};
};

}  // namespace

std::optional<ForkReply> ask_fork_server(int channel, const ForkRequest& request) {
  pid_t id = request.id;
  FdMessage packet(id);
  if (id == 0) {
    cmsghdr* control = packet.control();
    control->cmsg_len = CMSG_LEN(sizeof request.descriptors);
    control->cmsg_level = SOL_SOCKET;
    control->cmsg_type = SCM_RIGHTS;
    std::memcpy(CMSG_DATA(control), request.descriptors.data(), sizeof request.descriptors);
  } else {
    packet.message()->msg_controllen = 0;
  }
  ForkReply reply;
  if (TEMP_FAILURE_RETRY(sendmsg(channel, packet.message(), MSG_NOSIGNAL)) != sizeof id ||
      TEMP_FAILURE_RETRY(recv(channel, &reply, sizeof reply, MSG_WAITALL)) != sizeof reply)
    return std::nullopt;
  return reply;
}

std::optional<ForkRequest> receive_fork_request(int channel) {
  ForkRequest request;
  FdMessage packet(request.id);
  if (TEMP_FAILURE_RETRY(recvmsg(channel, packet.message(), MSG_WAITALL)) != sizeof request.id)
    return std::nullopt;
  if (cmsghdr* control = packet.control())
    std::memcpy(request.descriptors.data(), CMSG_DATA(control), sizeof request.descriptors);
  return request;
}

void send_fork_reply(int channel, const ForkReply& reply) {
  TEMP_FAILURE_RETRY(::send(channel, &reply, sizeof reply, MSG_NOSIGNAL));
}

}  // namespace shapefuzz
