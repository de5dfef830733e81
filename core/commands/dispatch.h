#pragma once

#include "commands/command.h"

namespace ibsh::commands {

const std::vector<Command>& all_commands();

/// The words that may follow `ib`, or with `group` those that may follow `ib GROUP`.
std::vector<std::string> command_words(std::string_view group = "");

/// The command that `words` start with, else null. `words` loses its name.
const Command* take_command(std::span<const std::string>& words);

/// Runs `ib WORD...`. Its problems also go to the session's monitor, as warnings.
/// With `printed_as`, the result is fit only for `render` with that format.
Result run(Session& session, std::span<const std::string> words, std::optional<Format> printed_as = {});

/// The manual of a command, a group or a topic; without words, the overview. None if there is no such thing.
std::optional<std::string> help(std::span<const std::string> words);

/// What may come after `ib WORD...`, given the start of it. Candidates that do not start so may be among them.
std::vector<std::string> complete(Session& session, std::span<const std::string> words, std::string_view start);

}  // namespace ibsh::commands
