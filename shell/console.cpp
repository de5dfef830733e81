#include "shell/console.h"

#include <fmt/core.h>
#include <poll.h>
#include <termios.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstdlib>

#include "base/error.h"
#include "base/text.h"

namespace ibsh::shell {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view erase_line = "\r\033[K";

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

bool is_screen(int descriptor) { return isatty(descriptor) != 0 && environment("TERM") != "dumb"; }

void write_error_stream(std::string_view text) {
  // If standard error fails, there is nowhere left to say so.
  std::fwrite(text.data(), 1, text.size(), stderr);
}

}  // namespace

bool takes_colour(int descriptor) { return is_screen(descriptor) && environment("NO_COLOR").empty(); }

Console::Console() : shows_progress_(is_screen(STDERR_FILENO)), has_colour_(takes_colour(STDERR_FILENO)) {}

void Console::progress(std::string_view task, std::size_t done, std::size_t known, std::string_view unit) {
  if (!shows_progress_) return;
  const Clock::time_point now = Clock::now();
  // Work that ends quickly shows nothing.
  if (!next_draw_) next_draw_ = now + 300ms;
  if (now < *next_draw_) return;
  write_error_stream(fmt::format("{}{}: {} of {} {}", erase_line, task, done, known, unit));
  is_drawn_ = true;
  next_draw_ = now + 100ms;
}

void Console::progress_ended() {
  if (is_drawn_) write_error_stream(erase_line);
  is_drawn_ = false;
  next_draw_.reset();
}

std::optional<bool> Console::confirm(std::string_view preamble, std::string_view question) {
  if (isatty(STDIN_FILENO) == 0 || isatty(STDERR_FILENO) == 0) return std::nullopt;
  progress_ended();
  // What was typed or pasted ahead is no answer to a question that had not been asked.
  tcflush(STDIN_FILENO, TCIFLUSH);
  write_error_stream(printable_lines(fmt::format("{}{} [y/N] ", preamble, question)));
  pollfd input{STDIN_FILENO, POLLIN, 0};
  // The wait is in slices, because Ctrl-C may come just before it.
  constexpr int slice_ms = 100;
  while (poll(&input, 1, slice_ms) <= 0) {
    if (take_stop_request()) fail(ErrorKind::interrupted, "interrupted");
  }
  // A terminal gives one whole line at a time.
  std::array<char, 4096> line{};
  const ssize_t length = read(STDIN_FILENO, line.data(), line.size());
  if (length <= 0) write_error_stream("\n");
  const std::string answer = lowercase(trim({line.data(), static_cast<std::size_t>(std::max<ssize_t>(length, 0))}));
  return answer == "y" || answer == "yes";
}

void Console::leave_echo() const {
  if (shows_progress_) write_error_stream("\n");
}

void Console::say(std::string_view label, std::string_view colour, std::string_view message) {
  progress_ended();
  const std::string lead = has_colour_ ? fmt::format("\033[{}m{}:\033[0m", colour, label) : fmt::format("{}:", label);
  write_error_stream(fmt::format("{} {}\n", lead, printable_lines(message)));
}

}  // namespace ibsh::shell
