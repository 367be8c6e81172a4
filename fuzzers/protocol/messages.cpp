#include "fuzzers/protocol/messages.hpp"

#include <sys/socket.h>
#include <unistd.h>

#include "core/formats/case_json.hpp"
#include "core/formats/finding_json.hpp"

namespace shapefuzz {
namespace {

void send_message(int descriptor, const Json& message) {
  std::vector<std::uint8_t> bytes(sizeof(std::uint64_t));
  Json::to_cbor(message, bytes);
  const std::uint64_t size = bytes.size() - sizeof size;
  std::memcpy(bytes.data(), &size, sizeof size);
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t sent =
        TEMP_FAILURE_RETRY(::send(descriptor, &bytes[done], bytes.size() - done, MSG_NOSIGNAL));
    if (sent <= 0) return;
    done += sent;
  }
}

bool receive_all(int descriptor, void* bytes, std::size_t size) {
  for (std::size_t done = 0; done < size;) {
    const ssize_t received = TEMP_FAILURE_RETRY(
        recv(descriptor, static_cast<char*>(bytes) + done, size - done, MSG_WAITALL));
    if (received <= 0) return false;
    done += received;
  }
  return true;
}

std::optional<Json> receive_message(int descriptor) {
  std::uint64_t size = 0;
  if (!receive_all(descriptor, &size, sizeof size)) return std::nullopt;
  // Not uint8_t, which the JSON library cannot read from with libc++.
  std::vector<char> bytes(size);
  if (!receive_all(descriptor, bytes.data(), size)) return std::nullopt;
  return Json::from_cbor(bytes);
}

JsonField field_of(const Json& value) { return {value, "a worker's message"}; }

Json json_of_all(const std::vector<Tensor>& tensors) {
  Json list = Json::array();
  for (const Tensor& tensor : tensors) list.push_back(json_of(tensor));
  return list;
}

std::vector<Tensor> tensors_from(const Json& list) {
  std::vector<Tensor> tensors;
  for (const Json& tensor : list) tensors.push_back(tensor_from(field_of(tensor)));
  return tensors;
}

Json json_of_expectation(const ExpectedBehavior& expected) {
  Json types = Json::array();
  for (const TensorType& type : expected.types)
    types.push_back({type.dtype, std::vector(type.shape.begin(), type.shape.end())});
  return {expected.must_refuse,           expected.may_refuse,
          expected.is_only_for_inference, types,
          json_of_all(expected.values),   json_of_all(expected.tolerances),
          expected.has_other_answers};
}

ExpectedBehavior expectation_from(const Json& parts) {
  ExpectedBehavior expected{
      parts[0], parts[1], parts[2], {}, tensors_from(parts[4]), tensors_from(parts[5]), parts[6]};
  for (const Json& type : parts[3])
    expected.types.push_back({type[0], Shape::of(type[1].get<std::vector<int64_t>>())});
  return expected;
}

Json json_of_native(const NativeCall& call) { return {call.heading, call.body, call.refusal}; }

NativeCall native_from(const Json& parts) { return {parts[0], parts[1], parts[2]}; }

}  // namespace

void send(int descriptor, const WorkerRequest& request) {
  Json known_regions = Json::array();
  for (const KnownRegion& known : request.job.known_regions) {
    known_regions.push_back({json_of(known.scope), json_of(known.avoided),
                             known.work_between_samples, known.is_open_to_refuting});
  }
  send_message(descriptor, {request.verb, request.target, request.c ? json_of(*request.c) : Json(),
                            request.job.seed, request.job.max_cases, request.job.corpus.string(),
                            known_regions, request.job.max_case_elements,
                            json_of(request.job.process_variants), request.job.needs_evidence});
}

std::optional<WorkerRequest> receive_request(int descriptor) {
  const std::optional<Json> message = receive_message(descriptor);
  if (!message) return std::nullopt;
  const Json& parts = *message;
  WorkerRequest request{.verb = parts[0],
                        .target = parts[1],
                        .job = {parts[3],
                                parts[4],
                                parts[5].get<std::string>(),
                                {},
                                parts[7],
                                attributes_from(field_of(parts[8])),
                                parts[9]}};
  if (!parts[2].is_null()) request.c = case_from(field_of(parts[2]));
  for (const Json& known : parts[6]) {
    request.job.known_regions.push_back(
        {scope_from(field_of(known[0])), rule_from(field_of(known[1])), known[2], known[3]});
  }
  return request;
}

void send(int descriptor, const WorkerReply& reply) {
  Json targets = Json::array();
  for (const ListedTarget& target : reply.targets) {
    targets.push_back({target.name, target.signature, target.file, target.line,
                       target.capabilities.infers_shapes, target.capabilities.has_device,
                       target.capabilities.has_own_reference, target.host, target.library_version});
  }
  const Verdict& verdict = reply.verdict;
  send_message(
      descriptor,
      {targets, json_of_expectation(reply.expected), verdict.outcome, json_of(verdict.failure),
       verdict.note, verdict.case_class, verdict.is_empty, verdict.decided, verdict.undecided,
       reply.refuted_region, json_of_all(reply.outputs), json_of_native(reply.native.kernel),
       json_of_native(reply.native.inference), verdict.evidence});
}

std::optional<WorkerReply> receive_reply(int descriptor) {
  const std::optional<Json> message = receive_message(descriptor);
  if (!message) return std::nullopt;
  const Json& parts = *message;
  WorkerReply reply{.verdict = {.outcome = parts[2],
                                .failure = failure_from(field_of(parts[3])),
                                .note = parts[4],
                                .case_class = parts[5],
                                .is_empty = parts[6],
                                .decided = parts[7],
                                .undecided = parts[8],
                                .evidence = parts[13]},
                    .expected = expectation_from(parts[1]),
                    .refuted_region = parts[9],
                    .outputs = tensors_from(parts[10]),
                    .native = {native_from(parts[11]), native_from(parts[12])}};
  for (const Json& target : parts[0])
    reply.targets.push_back({target[0],
                             target[1],
                             target[2],
                             target[3],
                             {target[4], target[5], target[6]},
                             target[7],
                             target[8]});
  return reply;
}

}  // namespace shapefuzz
