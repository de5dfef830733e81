#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace ibsh {

/// Why an operation failed. Scripts see the kind as the second word of `errorCode`.
enum class ErrorKind {
  usage,
  value,
  target,
  ambiguous,
  file,
  no_port,
  permission,
  port_down,
  unbound,
  no_sm,
  timeout,
  status,
  not_applied,
  read_only,
  refused,
  interrupted,
  io,
};

std::string_view to_string(ErrorKind kind);

class Error : public std::runtime_error {
 public:
  Error(ErrorKind kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}
  ErrorKind kind() const { return kind_; }

 private:
  ErrorKind kind_;
};

template <class... Args>
[[noreturn]] void fail(ErrorKind kind, fmt::format_string<Args...> format, Args&&... args) {
  throw Error(kind, fmt::format(format, std::forward<Args>(args)...));
}

/// Runs `work`; if it fails, `context` goes in front of the message.
template <class Work>
auto within(std::string_view context, Work&& work) {
  try {
    return work();
  } catch (const Error& error) {
    fail(error.kind(), "{}: {}", context, error.what());
  }
}

std::string describe_errno(int code);

}  // namespace ibsh
