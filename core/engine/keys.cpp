#include "engine/keys.h"

#include <unistd.h>

#include <cerrno>

#include "base/text.h"
#include "base/text_file.h"

namespace ibsh::engine {
namespace {

using wire::MadClass;

struct KeyKind {
  std::string_view file;
  std::uint64_t Keys::*common_key;
  bool (*guards)(MadClass);
};

constexpr std::array<KeyKind, 4> key_kinds{{
    {"guid2mkey", &Keys::m_key, [](MadClass mad_class) { return is_smp(mad_class); }},
    {"guid2vskey", &Keys::vendor_key, [](MadClass mad_class) { return has_vendor_key(mad_class); }},
    {"guid2cckey", &Keys::cc_key, [](MadClass mad_class) { return mad_class == MadClass::congestion; }},
    {"guid2pmkey", &Keys::pm_key, [](MadClass mad_class) { return mad_class == MadClass::pma; }},
}};

/// Visits each line's numbers. No message quotes a line, because it may hold a key.
void read_rows(const std::string& path, std::string_view form, std::initializer_list<std::uint64_t> limits,
               const std::function<void(const std::vector<std::uint64_t>&)>& visit) {
  TextFile::read(path).for_each_line([&](std::string_view line, std::size_t /*number*/) {
    std::string text(line.substr(0, line.find('#')));
    std::ranges::replace_if(
        text, [](char c) { return c == ':' || c == '\t'; }, ' ');
    std::vector<std::uint64_t> row;
    for (const std::string_view word : split(text, ' ')) {
      if (word.empty()) continue;
      const auto number = try_parse_number(word);
      if (!number || row.size() == limits.size() || *number > limits.begin()[row.size()])
        fail(ErrorKind::file, "expected {}", form);
      row.push_back(*number);
    }
    if (row.empty()) return;
    if (row.size() != limits.size()) fail(ErrorKind::file, "expected {}", form);
    visit(row);
  });
}

}  // namespace

void Keys::read_opensm_cache(const std::string& folder) {
  constexpr std::uint64_t any = all_ones(64);
  const auto has = [&](std::string_view name) { return access(fmt::format("{}/{}", folder, name).c_str(), F_OK) == 0; };
  const auto file = [&](std::string_view name) { return files_.emplace_back(fmt::format("{}/{}", folder, name)); };
  if (access(folder.c_str(), X_OK) != 0)
    fail(ErrorKind::file, "cannot open {}: {}", quote(folder), describe_errno(errno));
  if (std::ranges::none_of(key_kinds, has, &KeyKind::file))
    fail(ErrorKind::file, "{} has no guid2mkey, guid2vskey, guid2cckey or guid2pmkey", quote(folder));
  for (const KeyKind& kind : key_kinds) {
    if (!has(kind.file)) continue;
    read_rows(file(kind.file), "a port GUID and its key", {any, any}, [&](const auto& row) {
      port_keys_[{kind.file, Guid{row[0]}}] = row[1];
    });
  }
  // Without it, a sweep could not tell which M_Key to send.
  if (has("guid2mkey")) {
    read_rows(file("neighbors"), "GUID:PORT GUID:PORT", {any, 255, any, 255}, [&](const auto& row) {
      neighbours_[{Guid{row[0]}, static_cast<PortNumber>(row[1])}] = Guid{row[2]};
    });
  }
  if (!has("guid2lid")) return;
  read_rows(file("guid2lid"), "a port GUID, its first LID and its last", {any, 0xffff, 0xffff}, [&](const auto& row) {
    lid_owners_.add({Lid{static_cast<std::uint16_t>(row[1])}, Lid{static_cast<std::uint16_t>(row[2])}, Guid{row[0]}});
  });
}

std::optional<Guid> Keys::destination_of(const Request& request, Guid local_port, const LidDirectory& swept) const {
  if (request.mad.header.mad_class != MadClass::directed_smp) {
    const LidDirectory::Entry* owner = swept.find(request.to.lid);
    if (owner == nullptr) owner = lid_owners_.find(request.to.lid);
    return owner != nullptr ? std::optional(owner->port_guid) : std::nullopt;
  }
  Guid at = local_port;
  const DirectedRoute route = wire::route_of(wire::recast<wire::Smp>(request.mad));
  for (const PortNumber exit : route.hops()) {
    const auto next = neighbours_.find({at, exit});
    if (next == neighbours_.end()) return std::nullopt;
    at = next->second;
  }
  return at;
}

void Keys::stamp(Request& request, Guid local_port, const LidDirectory& swept) const {
  for (const KeyKind& kind : key_kinds) {
    if (request.mad.key != 0 || !kind.guards(request.mad.header.mad_class)) continue;
    const auto destination = port_keys_.empty() ? std::nullopt : destination_of(request, local_port, swept);
    const auto own = destination ? port_keys_.find({kind.file, *destination}) : port_keys_.end();
    request.mad.key = own != port_keys_.end() ? own->second : this->*kind.common_key;
  }
}

}  // namespace ibsh::engine
