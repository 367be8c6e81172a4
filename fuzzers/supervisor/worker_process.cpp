#include "fuzzers/supervisor/worker_process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstring>

#include "fuzzers/supervisor/crash_report.hpp"
#include "fuzzers/supervisor/fork_server.hpp"
#include "fuzzers/supervisor/resource_limits.hpp"
#include "support/os/interruption.hpp"
#include "support/text/words.hpp"

namespace shapefuzz {
namespace {

constexpr double max_seconds_for_large_case = 60;
// How often a busy worker's time and memory are checked.
constexpr int tick_milliseconds = 20;
constexpr double tick_seconds = 1e-3 * tick_milliseconds;
// The most time that one tick may count for.
constexpr double max_seconds_per_tick = 5 * tick_seconds;
// How long a hung worker has to record its stack after `hang_signal`, before it is killed.
constexpr double seconds_to_record_hang = 2;
// The dynamic linker exits with this status when a symbol is missing.
constexpr int linker_failure_status = 127;
// A dead worker's children may go on printing, so its pipe is read at most this many times.
constexpr int max_final_reads = 16;
// Only the end of a worker's output is kept, since a kernel may print without end.
constexpr std::size_t kept_output = 1 << 14;
// The limit on time spent outside the kernel, which must be enough for the oracle on the largest
// case.
constexpr double max_seconds_outside_kernels = 120;
// The limit on a module's static initializers.
constexpr double max_seconds_to_load = 60;
// The limit on one compilation that a worker runs, and how often the user is told of it.
constexpr double max_seconds_to_compile = 1800;
constexpr double seconds_between_announcements = 10;
// How long to wait for threads and processes that a call has left running.
constexpr double max_seconds_for_leftover_threads = 0.1;
// How long to wait for a user's reference, if the case may be skipped.
constexpr double max_seconds_for_reference = 1;

// Returns the symbols that the dynamic loader names in its output.
std::set<std::string> undefined_symbols_in(const std::string& output) {
  constexpr std::string_view marker = "undefined symbol: ";
  std::set<std::string> symbols;
  for (std::size_t at = output.find(marker); at != std::string::npos;
       at = output.find(marker, at)) {
    at += marker.size();
    symbols.insert(demangled(output.substr(at, output.find_first_of(",\t\n", at) - at)));
  }
  return symbols;
}

// Throws Error if the output shows an undefined symbol. Functions are bound when they are first
// called, so a missing one ends the worker in the middle of a call, and would look like a crash.
void fail_if_symbol_missing(const std::string& output, const Path& worker, const Path& module) {
  std::set<std::string> symbols = undefined_symbols_in(output);
  if (symbols.empty()) return;
  // The loader stops at the first missing variable. With these settings, as under `ldd -d`, it
  // lists them all and runs nothing.
  symbols.merge(
      undefined_symbols_in(run_command({worker}, {"LD_TRACE_LOADED_OBJECTS=1", "LD_WARN=1",
                                                  "LD_PRELOAD=" + module.string()})
                               .output));
  const bool is_one = symbols.size() == 1;
  fail("{} {} used but not defined; name the source file or library that has {}, too",
       join({symbols.begin(), symbols.end()}), is_one ? "is" : "are", is_one ? "it" : "them");
}

}  // namespace

WorkerProcess::WorkerProcess(const WorkerConfig& config, const Module& module, Copies copies,
                             ForkServer* server)
    : config_(config), module_(module) {
  const Descriptor memory(memfd_create("shapefuzz-status", MFD_CLOEXEC));
  std::array<int, 2> pipe_ends{};
  if (ftruncate(memory.number(), sizeof(WorkerStatus)) != 0 ||
      pipe2(pipe_ends.data(), O_CLOEXEC) != 0) {
    fail("cannot start a worker: {}", std::strerror(errno));
  }
  printed_ = Descriptor(pipe_ends[0]);
  const Descriptor printing(pipe_ends[1]);
  fcntl(printed_.number(), F_SETFL, O_NONBLOCK);
  auto [ours, theirs] = connected_pair();
  channel_ = std::move(ours);

  if (server != nullptr) {
    process_ = server->fork({printing.number(), theirs.number(), memory.number()});
  } else {
    const WorkerLaunch launch = module.kind->launch(config.installation, module, copies);
    std::vector<std::string> environment;
    environment.reserve(launch.environment.size());
    for (const auto& [name, value] : launch.environment)
      environment.push_back(fmt::format("{}={}", name, value));
    process_ = std::make_unique<Process>(
        ProcessSetup{launch.command,
                     {-1, printing.number(), printing.number(), theirs.number(), memory.number()},
                     environment});
  }
  status_ = static_cast<WorkerStatus*>(
      mmap(nullptr, sizeof(WorkerStatus), PROT_READ | PROT_WRITE, MAP_SHARED, memory.number(), 0));
  if (status_ == MAP_FAILED) fail("cannot start a worker: {}", std::strerror(errno));
}

WorkerProcess::~WorkerProcess() { munmap(status_, sizeof(WorkerStatus)); }

double WorkerProcess::stop() {
  process_->send_signal(SIGKILL);
  return process_->wait().cpu_seconds;
}

bool WorkerProcess::read_output() {
  std::array<char, 1 << 16> chunk;
  const ssize_t size = read(printed_.number(), chunk.data(), chunk.size());
  // Once the worker has closed the pipe, poll would always report it as ready.
  if (size == 0) printed_ = Descriptor();
  if (size <= 0) return false;
  output_.append(chunk.data(), size);
  if (output_.size() > kept_output) output_.erase(0, output_.size() - kept_output);
  return true;
}

bool WorkerProcess::wait_for_reply(int milliseconds) {
  std::array<pollfd, 2> watched = {{{channel_.number(), POLLIN}, {printed_.number(), POLLIN}}};
  poll(watched.data(), watched.size(), milliseconds);
  if (watched[1].revents != 0) read_output();
  return watched[0].revents != 0;
}

bool WorkerProcess::Watchdog::has_grown_much() const {
  return first_bytes && max_bytes > *first_bytes + suspect_growth_in_bytes;
}

void WorkerProcess::watch_footprint(Watchdog& watchdog, const TimeoutPolicy& policy) {
  Footprint footprint = footprint_of(process_->id());
  // A page that a large tensor repeats is counted once for each place where it has been used.
  if (policy.is_large) footprint.resident_bytes -= footprint.shared_bytes;
  since_footprint_ = {};
  const bool is_new_call = !watchdog.first_bytes;
  if (is_new_call) watchdog.first_bytes = watchdog.max_bytes = footprint.resident_bytes;
  // Only what earlier calls left behind justifies a restart, so this is checked as a later call
  // starts. Growth during a call is held against that call.
  const bool is_past_first_call = status_->entries_and_exits > 2;
  needs_restart_ =
      needs_restart_ || (is_new_call && is_past_first_call && should_restart(footprint));
  if (needs_restart_ && policy.may_replace_worker) return drop_case("");

  // A call that is filling memory has not hung. It is left to run into the memory limit.
  constexpr int64_t quick_growth = 2 << 20;
  if (footprint.resident_bytes > watchdog.max_bytes + quick_growth &&
      (policy.has_low_memory_limit || (!policy.uses_short_timeout && !config_.timeout)))
    watchdog.seconds = 0;
  watchdog.max_bytes = std::max(watchdog.max_bytes, footprint.resident_bytes);

  if (!killed_for_) killed_for_ = find_exceeded_limit(footprint, elements_given_);
  if (policy.has_low_memory_limit && status_->is_in_kernel() && watchdog.has_grown_much())
    killed_for_ = out_of_memory();
}

void WorkerProcess::drop_case(const char* why) {
  dropped_for_ = why;
  process_->send_signal(SIGKILL);
}

void WorkerProcess::watch_compilation(const Watchdog& watchdog) {
  if (watchdog.seconds > max_seconds_to_compile)
    fail_outside_kernel("it has not finished compiling");
  if (watchdog.seconds < seconds_between_announcements ||
      since_announcement_.seconds() < seconds_between_announcements)
    return;
  since_announcement_ = {};
  fmt::print(stderr, "Still compiling, after {:.0f} s\n", watchdog.seconds);
}

void WorkerProcess::check_timeouts(Watchdog& watchdog, double elapsed,
                                   const TimeoutPolicy& policy) {
  const std::uint64_t entries_and_exits = status_->entries_and_exits;
  // A long gap between ticks, as when the machine was asleep, is not counted against the call.
  watchdog.seconds += std::min(elapsed, max_seconds_per_tick);
  if (entries_and_exits != watchdog.entries_and_exits)
    watchdog = {.entries_and_exits = entries_and_exits};
  const std::uint64_t progress = status_->progress;
  if (std::exchange(watchdog.progress, progress) != progress && !policy.uses_short_timeout &&
      !config_.timeout)
    watchdog.seconds = 0;
  const std::uint64_t compilations = status_->compilations;
  if (std::exchange(watchdog.compilations, compilations) != compilations) watchdog.seconds = 0;
  // A compiler's memory and processes are not the kernel's.
  if (compilations % 2 == 0) watch_footprint(watchdog, policy);

  const bool is_in_reference = status_->is_in_reference;
  if (is_in_reference && policy.may_skip_case && watchdog.seconds > max_seconds_for_reference)
    drop_case("the reference takes too long");
  if (policy.is_large && watchdog.seconds > max_seconds_for_large_case)
    drop_case("a large case takes more than a minute");
  const bool is_in_kernel = entries_and_exits % 2 == 1 && !is_in_reference && compilations % 2 == 0;
  const TimingModel timing = policy.timing.with(*status_);
  const bool is_repeating = status_->is_repeating;
  const double predicted = timing.suspect_after(status_->work, entries_and_exits == 1);
  const double warm_up = is_repeating ? 0 : TimingModel::warm_up_margin * timing.warm_up_seconds;
  const double suspect_after = predicted + warm_up;
  const double hung_after =
      config_.timeout.value_or(predicted * TimingModel::hang_factor + warm_up);
  watchdog.limit = policy.uses_short_timeout ? std::min(suspect_after, hung_after) : hung_after;
  if (!policy.uses_short_timeout && policy.allows_warm_up && !config_.timeout && !is_repeating) {
    if (is_in_kernel && watchdog.seconds > predicted * TimingModel::hang_factor)
      status_->is_overdue = true;
    watchdog.limit = std::max(watchdog.limit, TimingModel::max_warm_up_seconds);
  }
  if (is_in_kernel && watchdog.seconds > watchdog.limit) process_->send_signal(hang_signal);
  if (is_in_kernel && watchdog.seconds > watchdog.limit + seconds_to_record_hang)
    killed_for_ = {FailureKind::hang, "the call did not return"};
  if (killed_for_) process_->send_signal(SIGKILL);
  if (compilations % 2 == 1) {
    watch_compilation(watchdog);
  } else if (is_loading_ && watchdog.seconds > max_seconds_to_load) {
    fail_outside_kernel(fmt::format("it did not return within {} s", max_seconds_to_load));
  } else if (!is_in_kernel && watchdog.seconds > max_seconds_outside_kernels) {
    fail_outside_kernel("it has stopped answering");
  }
  if (is_interrupted()) throw Abandoned();
  if (policy.on_wait)
    policy.on_wait(is_in_kernel && (watchdog.seconds > std::min(suspect_after, hung_after / 2) ||
                                    watchdog.has_grown_much()));
}

// Waits briefly for threads and processes that the call left running. Returns false if the worker
// died meanwhile.
bool WorkerProcess::survives_leftover_threads() {
  for (const Stopwatch waited;;) {
    const int64_t tasks = footprint_of(process_->id()).tasks;
    // A thread that ends the process is gone a moment before the channel closes.
    if (status_->crash.state != CrashRecord::State::none || process_->has_ended()) return false;
    // Tasks that outlast the wait are taken for a thread pool, and are not waited for again.
    if (tasks <= lasting_tasks_ || waited.seconds() > max_seconds_for_leftover_threads) {
      lasting_tasks_ = tasks;
      return true;
    }
    constexpr int poll_milliseconds = 2;
    wait_for_reply(poll_milliseconds);
  }
}

WorkerReply WorkerProcess::ask(const WorkerRequest& request, const TimeoutPolicy& policy) {
  output_.clear();
  is_loading_ = request.verb == WorkerRequest::Verb::list;
  elements_given_ = request.c ? request.c->input_elements() : 0;
  send(channel_.number(), request);
  Watchdog watchdog{.entries_and_exits = status_->entries_and_exits};
  for (Stopwatch tick;;) {
    const bool is_hung_up = channel_.number() < 0;
    if (wait_for_reply(is_hung_up ? 1 : tick_milliseconds)) {
      if (std::optional<WorkerReply> reply = receive_reply(channel_.number()))
        return accept(std::move(*reply), policy);
      if (status_->crash.state != CrashRecord::State::none) return report_death(watchdog);
      // The channel is closed but nothing was recorded. A kernel may have closed it, so the worker
      // may still be running.
      channel_ = Descriptor();
      status_->should_stop = true;
    }
    const bool is_tick = tick.seconds() >= tick_seconds;
    // A child that a kernel forked may hold the channel open after the worker has gone.
    if ((is_tick || is_hung_up) && process_->has_ended()) return report_death(watchdog);
    if (is_tick) check_timeouts(watchdog, std::exchange(tick, {}).seconds(), policy);
  }
}

WorkerReply WorkerProcess::accept(WorkerReply reply, const TimeoutPolicy& policy) {
  if (policy.waits_for_leftover_threads && !survives_leftover_threads()) return report_death({});
  // The worker may have replied just as it was being killed.
  needs_restart_ = needs_restart_ || killed_for_ || dropped_for_;
  if (since_footprint_.seconds() > tick_seconds) {
    since_footprint_ = {};
    needs_restart_ = needs_restart_ || should_restart(footprint_of(process_->id()));
  }
  read_output();
  return reply;
}

void WorkerProcess::fail_outside_kernel(const std::string& what) const {
  constexpr std::size_t shown_output = 2000;
  fail("{}: {}\n{}", error_prefix_outside_kernels(is_loading_, status_->is_in_reference), what,
       output_.substr(output_.size() - std::min(output_.size(), shown_output)));
}

// Explains a death that left no crash record. A crash in the engine always leaves one, so the
// kernel is blamed, even between calls. The exceptions, which throw Error, are a death before the
// first call, one in the reference, and a SIGKILL between calls that we did not send.
Failure WorkerProcess::unrecorded_failure(const Process::Ending& ending) const {
  const bool is_between_calls = !status_->is_in_kernel();
  const Failure failure = killed_for_.value_or(Failure{
      FailureKind::crash,
      ending.signal != 0
          ? fmt::format("the process was ended by SIG{}", sigabbrev_np(ending.signal))
      : is_between_calls && ending.exit_code == 0 && !is_loading_
          ? "closed descriptors that it had not opened, or left a thread that ended the process"
          : fmt::format("the process exited with status {}", ending.exit_code)});
  if (is_between_calls && (status_->entries_and_exits == 0 || status_->is_in_reference ||
                           (ending.signal == SIGKILL && !killed_for_)))
    fail_outside_kernel(failure.message);
  return failure;
}

WorkerReply WorkerProcess::report_death(const Watchdog& watchdog) {
  // A dying worker flushes its output, and would block if the pipe were full.
  read_output();
  const Process::Ending ending = process_->wait();
  for (int reads = 0; reads < max_final_reads && read_output(); ++reads) {
  }
  if (is_interrupted()) throw Abandoned();
  if (dropped_for_)
    return {.verdict = {.outcome = Outcome::discarded, .was_fatal = true, .note = *dropped_for_}};
  const CrashRecord& crash = status_->crash;
  if (crash.state == CrashRecord::State::given_up)
    return {.verdict = {
                .outcome = Outcome::unsupported, .was_fatal = true, .note = crash.message.data()}};
  if (crash.state == CrashRecord::State::error || ending.exit_code == linker_failure_status)
    fail_if_symbol_missing(
        output_ + crash.message.data(),
        module_.kind->launch(config_.installation, module_, Copies::plain).command[0],
        module_.library);

  Failure failure = crash.state == CrashRecord::State::none
                        ? unrecorded_failure(ending)
                        : failure_from_crash(config_, module_, crash, output_);
  if (crash.state == CrashRecord::State::error) {
    if (failure.has_source_site())
      fail("{}:{}: {}", failure.site->file, failure.site->line, failure.message);
    fail("{}", failure.message);
  }
  if (status_->is_in_reference) failure.message.insert(0, "in the reference kernel: ");
  if (failure.kind == FailureKind::hang && watchdog.seconds > watchdog.limit)
    failure.message +=
        fmt::format(" within {:.2g} s; if it needs longer, pass --timeout", watchdog.limit);
  if (failure.has_source_site() && failure.kind != FailureKind::leak && !status_->is_in_kernel())
    failure.message += ", in a thread that outlived the call";
  return {
      .verdict = {.outcome = Outcome::failed, .failure = std::move(failure), .was_fatal = true}};
}

}  // namespace shapefuzz
