#include "commands/selftest/other_tool.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>

#include "base/error.h"
#include "base/text.h"

namespace ibsh::commands {
namespace {

/// Its exit status, and all that it printed.
std::pair<int, std::string> spawn(std::vector<std::string> words) {
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) fail(ErrorKind::io, "no pipe: {}", describe_errno(errno));
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  for (const int output : {STDOUT_FILENO, STDERR_FILENO}) posix_spawn_file_actions_adddup2(&actions, ends[1], output);
  pid_t child = 0;
  const int error = posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);

  std::string output;
  std::array<char, 4096> piece{};
  while (const auto count = TEMP_FAILURE_RETRY(read(ends[0], piece.data(), piece.size()))) {
    if (count < 0) break;
    output.append(piece.data(), static_cast<std::size_t>(count));
  }
  close(ends[0]);
  if (error != 0) fail(ErrorKind::io, "{} did not start: {}", words[0], describe_errno(error));
  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, output};
}

}  // namespace

std::optional<Printed> run_other_tool(const std::vector<std::string>& words) {
  constexpr int not_found = 127;
  std::vector<std::string> limited{"timeout", "--foreground", "20"};
  limited.insert(limited.end(), words.begin(), words.end());
  const auto [status, output] = spawn(limited);
  if (status == not_found) return std::nullopt;
  const auto lines = split(trim(output), '\n');
  if (status != 0) fail(ErrorKind::io, "{} failed: {}", words[0], printable(lines.empty() ? "" : lines.back()));

  Printed printed;
  for (const std::string_view line : lines) {
    const std::size_t colon = line.find(':');
    std::string_view value = line.substr(colon + 1);
    value.remove_prefix(std::min(value.find_first_not_of(". '"), value.size()));
    printed.emplace(colon == std::string_view::npos ? "" : line.substr(0, colon),
                    trim(value.substr(0, value.find('\''))));
  }
  return printed;
}

}  // namespace ibsh::commands
