#include "shell/console.h"

#include <fmt/format.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>

#include "base/error.h"
#include "base/render.h"
#include "base/text.h"
#include "shell/interrupts.h"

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

void write_screen(std::string_view text) {
  std::fwrite(text.data(), 1, text.size(), stdout);
  std::fflush(stdout);
}

/// The terminal is raw only while this waits, so that whatever ends the program finds it as it was.
std::optional<char> read_key(std::chrono::milliseconds wait, const Monitor& monitor) {
  termios cooked{};
  if (tcgetattr(STDIN_FILENO, &cooked) != 0) return 'q';
  termios raw = cooked;
  raw.c_lflag &= ~static_cast<tcflag_t>(ICANON | ECHO);
  raw.c_cc[VMIN] = 1;
  raw.c_cc[VSUSP] = raw.c_cc[VQUIT] = _POSIX_VDISABLE;
  tcsetattr(STDIN_FILENO, TCSANOW, &raw);
  pollfd input{STDIN_FILENO, POLLIN, 0};
  std::optional<char> key;
  // The wait is in slices, because Ctrl-C may come just before it.
  constexpr std::chrono::milliseconds slice = 100ms;
  int ready = 0;
  do {
    ready = poll(&input, 1, static_cast<int>(std::clamp(wait, 0ms, slice).count()));
    wait -= slice;
  } while (ready == 0 && wait > 0ms && !monitor.is_stop_requested());
  // A terminal that has gone away is always ready, and has nothing to read.
  if (ready > 0 && read(STDIN_FILENO, &key.emplace(), 1) != 1) key = 'q';
  tcsetattr(STDIN_FILENO, TCSANOW, &cooked);
  return key;
}

}  // namespace

bool takes_colour(int descriptor) { return is_screen(descriptor) && environment("NO_COLOR").empty(); }

std::size_t screen_width() {
  winsize size{};
  return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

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
  interrupts::catch_up();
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

std::optional<std::size_t> Console::screen_lines() const {
  constexpr std::size_t usual_lines = 24;
  // A job in the background would be stopped for touching the terminal.
  if (!is_screen(STDOUT_FILENO) || tcgetpgrp(STDIN_FILENO) != getpgrp()) return std::nullopt;
  winsize size{};
  return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row > 0 ? size.ws_row : usual_lines;
}

std::optional<char> Console::show(std::string_view heading, const Value& table, std::chrono::milliseconds wait) {
  constexpr std::string_view second_screen = "\033[?1049h";
  constexpr std::string_view home_without_wrapping = "\033[H\033[?7l";
  constexpr std::string_view erase_rest_and_wrap = "\033[J\033[?7h";
  progress_ended();
  const std::string text = printable_lines(heading) + render_table(table, takes_colour(STDOUT_FILENO), screen_width());
  auto lines = split(text, '\n');
  lines.resize(std::min(lines.size(), screen_lines().value_or(1) - 1));
  std::string frame = fmt::format("{}{}", std::exchange(is_showing_, true) ? "" : second_screen, home_without_wrapping);
  for (const std::string_view line : lines) frame += fmt::format("{}{}\n", erase_line, line);
  write_screen(frame.append(erase_rest_and_wrap));
  return read_key(wait, *this);
}

void Console::show_ended() {
  if (std::exchange(is_showing_, false)) write_screen("\033[?1049l");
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
