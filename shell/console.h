#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "base/monitor.h"

namespace ibsh::shell {

/// Whether what is written to this descriptor may have colour: on a terminal, unless NO_COLOR says otherwise.
bool takes_colour(int descriptor);

/// The columns of the terminal that standard output goes to; 0 for a pipe or a file.
std::size_t screen_width();

/// Standard error: progress, warnings and errors; and the terminal, for a view that refreshes.
class Console : public Monitor {
 public:
  Console();

  void progress(std::string_view task, std::size_t done, std::size_t known, std::string_view unit) override;
  void progress_ended() override;
  void warn(std::string_view message) override { say("warning", "33", message); }
  std::optional<bool> confirm(std::string_view preamble, std::string_view question) override;
  std::optional<std::size_t> screen_lines() const override;
  std::optional<char> show(std::string_view heading, const Value& table, std::chrono::milliseconds wait) override;
  void show_ended() override;
  void error(std::string_view message) { say("error", "31", message); }

  /// Ends the line on which the terminal has echoed ^C.
  void leave_echo() const;

 private:
  using Clock = std::chrono::steady_clock;

  void say(std::string_view label, std::string_view colour, std::string_view message);

  bool shows_progress_;
  bool has_colour_;
  std::optional<Clock::time_point> next_draw_;
  bool is_drawn_ = false;
  bool is_showing_ = false;
};

}  // namespace ibsh::shell
