#include "engine/task.h"

namespace ibsh::engine {
namespace {

/// Suspends a coroutine, and gives its handle to `arrange`, which sees to its resumption.
template <class Arrange>
class Suspension : public std::suspend_always {
 public:
  explicit Suspension(Arrange arrange) : arrange_(arrange) {}
  void await_suspend(std::coroutine_handle<> waiting) { arrange_(waiting); }

 private:
  Arrange arrange_;
};

}  // namespace

void Latch::open() {
  is_open_ = true;
  for (const std::coroutine_handle<> task : std::exchange(waiting_, {})) task.resume();
}

Task<> Latch::wait() {
  if (!is_open_) co_await Suspension([this](std::coroutine_handle<> task) { waiting_.push_back(task); });
}

Task<Reply> ask(Engine& engine, Request request) {
  Reply result;
  co_await Suspension([&](std::coroutine_handle<> waiting) {
    engine.submit(request, [&result, waiting](const Reply& reply) {
      result = reply;
      waiting.resume();
    });
  });
  co_return result;
}

Task<std::vector<Reply>> ask_all(Engine& engine, std::vector<Request> requests) {
  std::vector<Reply> replies(requests.size());
  std::size_t missing = requests.size();
  if (missing == 0) co_return replies;
  co_await Suspension([&](std::coroutine_handle<> waiting) {
    for (std::size_t i = 0; i < requests.size(); ++i) {
      engine.submit(requests[i], [&replies, &missing, i, waiting](const Reply& reply) {
        replies[i] = reply;
        if (--missing == 0) waiting.resume();
      });
    }
  });
  co_return replies;
}

Task<> pause(Engine& engine, transport::Duration time) {
  co_await Suspension([&](std::coroutine_handle<> waiting) { engine.after(time, waiting); });
}

void run_all(Engine& engine, std::vector<Task<>> tasks, std::string_view label) {
  for (Task<>& task : tasks) task.start();
  engine.run(label);
  for (Task<>& task : tasks) task.result();
}

}  // namespace ibsh::engine
