#include "app/common/signal_cleanup.hpp"

#include <pthread.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "frond/export.hpp"

// A thread receives the signals with sigwait. Handlers are unreliable: PoCL's LLVM replaces them while it
// loads or compiles, and then discards the first SIGQUIT. It does not change the signal mask or SIGPIPE.
namespace frond {
namespace {

pthread_t cleanup_thread;

bool has_default_action(int signal_number, const sigset_t& inherited_mask) {
  struct sigaction action {};
  sigaction(signal_number, nullptr, &action);
  return action.sa_handler != SIG_IGN && sigismember(&inherited_mask, signal_number) == 0;
}

// SIGPIPE goes to the thread that wrote, where sigwait cannot receive it.
extern "C" void forward_to_cleanup_thread(int signal_number) {
  pthread_kill(cleanup_thread, signal_number);
  // The signal ends the process before EPIPE is reported. Bounded, since this thread may hold a lock.
  sleep(10);
}

void clean_up_on_signal(sigset_t signals) {
  int signal_number = 0;
  sigwait(&signals, &signal_number);
  remove_temporary_files_before_exit();
  std::signal(signal_number, SIG_DFL);
  std::raise(signal_number);
  sigemptyset(&signals);
  sigaddset(&signals, signal_number);
  pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
  // PID 1 of a container ignores its own signals.
  _exit(128 + signal_number);
}

}  // namespace

void install_signal_cleanup() {
  sigset_t mask;
  pthread_sigmask(SIG_SETMASK, nullptr, &mask);
  sigset_t awaited_signals;
  sigemptyset(&awaited_signals);
  // With SIGXFSZ blocked, a write past the file size limit fails with EFBIG like any other write error.
  for (const int signal_number : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGXCPU, SIGXFSZ}) {
    if (has_default_action(signal_number, mask)) sigaddset(&awaited_signals, signal_number);
    sigaddset(&mask, signal_number);
  }
  pthread_sigmask(SIG_SETMASK, &mask, nullptr);
  std::thread thread(clean_up_on_signal, awaited_signals);
  cleanup_thread = thread.native_handle();
  thread.detach();

  if (sigismember(&awaited_signals, SIGPIPE) == 0) return;
  std::signal(SIGPIPE, forward_to_cleanup_thread);
  sigdelset(&mask, SIGPIPE);
  pthread_sigmask(SIG_SETMASK, &mask, nullptr);
}

}  // namespace frond
