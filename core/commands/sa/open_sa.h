#pragma once

#include "commands/command.h"
#include "sa/reader.h"

namespace ibsh::commands {

constexpr Option sm_key_option{"sm-key", "KEY", "the SM_Key, if ibsh was not started with it"};

sa::SaReader open_sa(Session& session, const Arguments& arguments);

}  // namespace ibsh::commands
