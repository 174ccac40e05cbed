// The coroutine type in which searches are written, so that each reads as the plain loop it is.
#pragma once

#include <coroutine>
#include <cstdlib>
#include <optional>
#include <utility>

namespace phasewalk {

/// Starts at once and runs until it must wait. Awaiting it gives its result.
template <typename Result> class [[nodiscard]] Task {
public:
  struct promise_type {
    /// Resumes the caller with an ordinary call: WebAssembly's tail calls are not used, and the
    /// depth is only that to which tasks are nested.
    struct WakeCaller : std::suspend_always {
      void await_suspend(std::coroutine_handle<promise_type> self) noexcept {
        if (std::coroutine_handle<> caller = self.promise().caller)
          caller.resume();
      }
    };

    Task get_return_object() {
      return Task(std::coroutine_handle<promise_type>::from_promise(*this));
    }
    std::suspend_never initial_suspend() { return {}; }
    WakeCaller final_suspend() noexcept { return {}; }
    void return_value(Result value) { result.emplace(std::move(value)); }
    void unhandled_exception() { std::abort(); }

    std::optional<Result> result;
    std::coroutine_handle<> caller;
  };

  Task(Task &&other) noexcept : handle(std::exchange(other.handle, nullptr)) {}
  ~Task() {
    if (handle)
      handle.destroy();
  }

  bool await_ready() const { return handle.done(); }
  void await_suspend(std::coroutine_handle<> caller) { handle.promise().caller = caller; }
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): a task that is done has returned.
  Result await_resume() { return std::move(*handle.promise().result); }

private:
  explicit Task(std::coroutine_handle<promise_type> handle) : handle(handle) {}
  std::coroutine_handle<promise_type> handle;
};

} // namespace phasewalk
