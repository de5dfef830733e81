#pragma once

// A procedure of many requests reads from top to bottom as a coroutine, and runs beside others on the one thread.

#include <coroutine>
#include <exception>
#include <utility>
#include <vector>

#include "engine/engine.h"

namespace ibsh::engine {

template <class T>
struct Returned {
  std::optional<T> value;
  void return_value(T result) { value.emplace(std::move(result)); }
  T take() { return std::move(*value); }
};

template <>
struct Returned<void> {
  void return_void() {}
  void take() {}
};

/// Work that starts when it is awaited, or given to `run_all`. What it takes by reference must outlive it.
/// GCC 12 destroys a braced temporary in a `co_await` twice, so name any argument that owns memory.
template <class T = void>
class [[nodiscard]] Task {
 public:
  struct Promise;
  using promise_type = Promise;
  using Handle = std::coroutine_handle<Promise>;

  struct Promise : Returned<T> {
    struct ResumeCaller : std::suspend_always {
      std::coroutine_handle<> await_suspend(Handle ended) noexcept { return ended.promise().caller; }
    };

    Task get_return_object() { return Task(Handle::from_promise(*this)); }
    std::suspend_always initial_suspend() { return {}; }
    ResumeCaller final_suspend() noexcept { return {}; }
    void unhandled_exception() { failure = std::current_exception(); }

    std::coroutine_handle<> caller = std::noop_coroutine();
    std::exception_ptr failure;
  };

  Task(Task&& other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}
  Task& operator=(Task&&) = delete;
  ~Task() {
    if (handle_) handle_.destroy();
  }

  void start() { handle_.resume(); }
  /// What it returned or failed with.
  T result() {
    if (handle_.promise().failure) std::rethrow_exception(handle_.promise().failure);
    // Under --read-only, one refused change makes the engine drop every request.
    if (!handle_.done()) fail_read_only();
    return handle_.promise().take();
  }

  bool await_ready() const { return false; }
  Handle await_suspend(std::coroutine_handle<> caller) {
    handle_.promise().caller = caller;
    return handle_;
  }
  T await_resume() { return result(); }

 private:
  explicit Task(Handle handle) : handle_(handle) {}

  Handle handle_;
};

/// Holds the tasks that await it until another opens it.
class Latch {
 public:
  void open();
  Task<> wait();

 private:
  bool is_open_ = false;
  std::vector<std::coroutine_handle<>> waiting_;
};

Task<Reply> ask(Engine& engine, Request request);
/// Sends them together, and returns the replies in their order.
Task<std::vector<Reply>> ask_all(Engine& engine, std::vector<Request> requests);
/// Waits on the transport's clock.
Task<> pause(Engine& engine, transport::Duration time);

/// Runs them side by side, each to its end, and then fails if one did. `label` is as for `Engine::run`.
void run_all(Engine& engine, std::vector<Task<>> tasks, std::string_view label);

template <class T>
T run_one(Engine& engine, Task<T> task, std::string_view label) {
  task.start();
  engine.run(label);
  return task.result();
}

}  // namespace ibsh::engine
