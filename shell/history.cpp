#include "shell/history.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
// readline's headers need <cstdio> before them.
#include <readline/history.h>

#include "base/text.h"
#include "shell/secrets.h"

namespace ibsh::shell {
namespace {

constexpr int most_lines = 5000;

}  // namespace

History::History(std::string path) : path_(std::move(path)) {
  using_history();
  // A time stamp before each entry lets readline keep commands of several lines whole.
  history_comment_char = '#';
  history_write_timestamps = 1;
  if (path_.empty()) return;
  if (const int file = open(path_.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR); file >= 0) close(file);
  history_truncate_file(path_.c_str(), most_lines);
  read_history(path_.c_str());
}

void History::add(const std::string& command) {
  if (trim(command).empty() || command == previous_) return;
  previous_ = command;
  add_history(command.c_str());
  // At once, so that nothing is lost when a connection drops.
  if (!path_.empty() && !may_hold_key(command)) append_history(1, path_.c_str());
}

std::string History::listing(std::size_t count) {
  const auto length = static_cast<std::size_t>(history_length);
  std::vector<std::string> lines;
  for (std::size_t i = length - std::min(count, length); i < length; ++i) {
    const int number = history_base + static_cast<int>(i);
    lines.push_back(fmt::format("{:>5}  {}", number, history_get(number)->line));
  }
  return join(lines, "\n");
}

}  // namespace ibsh::shell
