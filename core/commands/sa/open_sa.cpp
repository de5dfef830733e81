#include "commands/sa/open_sa.h"

#include "base/number.h"

namespace ibsh::commands {

sa::SaReader open_sa(Session& session, const Arguments& arguments) {
  const auto key = arguments.option(sm_key_option.name);
  return {{session.linked_engine(), session.local_port(), [&session] { return session.local_port(); }},
          key ? within("-sm-key", [&] { return parse_key(*key); }) : session.sm_key(),
          [&session]() -> const model::Fabric& { return session.current_fabric(); }};
}

}  // namespace ibsh::commands
