#include "commands/old_tools.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/text.h"

namespace ibsh::commands {
namespace {

struct OldTool {
  std::string_view names;
  std::string_view commands;  ///< with commas between them
};

constexpr auto old_tools = std::to_array<OldTool>({
    {"ibstat ibstatus ibv_devinfo", "ports,host"},
    {"ibnetdiscover", "export,snapshot FILE"},
    {"ibnodes ibhosts ibswitches ibrouters", "nodes"},
    {"iblinkinfo", "links"},
    {"ibtopodiff", "diff OLD"},
    {"ibaddr", "get portinfo TARGET"},
    {"smpquery smpdump ibccquery", "get ATTRIBUTE TARGET"},
    {"ibccconfig", "set ATTRIBUTE TARGET FIELD VALUE"},
    {"sminfo", "sa sm,get sminfo TARGET"},
    {"ibportstate", "port disable TARGET/PORT,port enable TARGET/PORT,port reset TARGET/PORT"},
    {"perfquery", "counters TARGET"},
    {"ibqueryerrors ibcheckerrors", "check,top -by errors"},
    {"ibclearerrors ibclearcounters", "counters -clear -all"},
    {"ibdiagnet ibidsverify ibchecknet", "check"},
    {"ibroute", "get lft TARGET"},
    {"dump_fts dump_lfts dump_mfts", "routes dump"},
    {"ibtracert ibdiagpath", "trace FROM TO,why FROM TO"},
    {"ibdmchk", "routes verify"},
    {"ibfindnodesusing", "routes whatif -down TARGET"},
    {"saquery", "sa RECORD,groups"},
    {"vendstat", "get generalinfo TARGET"},
    {"mlxlink mstlink", "link TARGET/PORT,phy"},
    {"mlxcables", "cable TARGET"},
    {"mlxreg mstreg", "reg read TARGET REGISTER"},
    {"mcra mstmcra", "cr read TARGET ADDRESS"},
    {"mget_temp mstmget_temp ibswinfo", "sensors"},
    {"flint mstflint mlxfwmanager mstfwmanager mlxburn", "fw query,fw burn FILE TARGET"},
});

}  // namespace

std::optional<std::string> advice_on_old_tool(std::string_view name, std::string_view prefix) {
  for (const OldTool& tool : old_tools) {
    if (std::ranges::count(split(tool.names, ' '), name) == 0) continue;
    std::vector<std::string> forms;
    for (const std::string_view command : split(tool.commands, ','))
      forms.push_back(fmt::format("`{} {}`", prefix, command));
    return fmt::format("{} is another program: for its job, use {}", name, join(forms, " or "));
  }
  return std::nullopt;
}

}  // namespace ibsh::commands
