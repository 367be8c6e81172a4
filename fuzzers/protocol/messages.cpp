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
  // These are chars because, with libc++, the JSON library cannot parse from uint8_t.
  std::vector<char> bytes(size);
  if (!receive_all(descriptor, bytes.data(), size)) return std::nullopt;
  return Json::from_cbor(bytes);
}

JsonField field_of(const Json& value) { return {value, "a worker's message"}; }

}  // namespace

// The JSON library finds these by argument-dependent lookup, and sends each struct's fields by
// name. Types that have a file format are sent in that format.
#define SENT_AS_IN_FILES(Type, read)                                                 \
  static void to_json(Json& json, const Type& value) { json = json_of(value); }      \
  static void from_json(const Json& json, std::add_lvalue_reference_t<Type> value) { \
    value = read(field_of(json));                                                    \
  }

// The library's own macro for this works only with nlohmann::json, and not with our ordered Json.
#define SENT_BY_FIELD(Type, ...)                                               \
  static void to_json(Json& nlohmann_json_j, const Type& nlohmann_json_t) {    \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(NLOHMANN_JSON_TO, __VA_ARGS__))   \
  }                                                                            \
  static void from_json(const Json& nlohmann_json_j, Type& nlohmann_json_t) {  \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(NLOHMANN_JSON_FROM, __VA_ARGS__)) \
  }

SENT_AS_IN_FILES(Tensor, tensor_from)
SENT_AS_IN_FILES(Case, case_from)
SENT_AS_IN_FILES(Variants, attributes_from)
SENT_AS_IN_FILES(Failure, failure_from)
SENT_AS_IN_FILES(Rule, rule_from)
SENT_AS_IN_FILES(Scope, scope_from)

static void to_json(Json& json, const Shape& shape) {
  json = std::vector(shape.begin(), shape.end());
}
static void from_json(const Json& json, Shape& shape) {
  shape = Shape::of(json.get<std::vector<int64_t>>());
}

SENT_BY_FIELD(TensorType, dtype, shape)
SENT_BY_FIELD(RepeatingPart, first, end)
SENT_BY_FIELD(KnownRegion, scope, avoided, work_between_samples, stops_on_pass)
SENT_BY_FIELD(SearchJob, seed, max_cases, corpus, known_regions, max_case_elements,
              process_variants, needs_evidence, needs_typical_sizes)
SENT_BY_FIELD(Capabilities, infers_shapes, has_device, has_own_reference, has_reference_kernel,
              has_check)
SENT_BY_FIELD(ListedTarget, name, signature, file, line, capabilities, host, library_version)
SENT_BY_FIELD(Verdict, outcome, failure, note, case_class, is_empty, decided, undecided, evidence,
              first_failing_size)
SENT_BY_FIELD(ExpectedBehavior, must_refuse, may_refuse, is_only_for_inference, types, values,
              tolerances, has_other_answers, saved, repeating)
SENT_BY_FIELD(NativeCall, heading, body, refusal)
SENT_BY_FIELD(NativeCalls, kernel, inference)
SENT_BY_FIELD(WorkerReply, targets, verdict, expected, disproved_region, outputs, native)

// A request has a case or a job, and sending only that one keeps the many small requests cheap.
void send(int descriptor, const WorkerRequest& request) {
  Json message = {{"verb", request.verb}, {"target", request.target}};
  if (request.c) message["case"] = *request.c;
  if (request.verb == WorkerRequest::Verb::search) message["job"] = request.job;
  if (request.is_dispensable) message["is_dispensable"] = true;
  send_message(descriptor, message);
}

std::optional<WorkerRequest> receive_request(int descriptor) {
  const std::optional<Json> message = receive_message(descriptor);
  if (!message) return std::nullopt;
  WorkerRequest request{.verb = message->at("verb"), .target = message->at("target")};
  if (message->contains("case")) request.c = message->at("case").get<Case>();
  if (message->contains("job")) message->at("job").get_to(request.job);
  request.is_dispensable = message->contains("is_dispensable");
  return request;
}

void send(int descriptor, const WorkerReply& reply) { send_message(descriptor, reply); }

std::optional<WorkerReply> receive_reply(int descriptor) {
  const std::optional<Json> message = receive_message(descriptor);
  return message ? std::optional(message->get<WorkerReply>()) : std::nullopt;
}

}  // namespace shapefuzz
