#include "engine/keys.h"

#include <unistd.h>

#include "base/text.h"
#include "base/text_file.h"

namespace ibsh::engine {
namespace {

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
  const auto file = [&](const char* name) { return files_.emplace_back(folder + name); };
  read_rows(file("/guid2mkey"), "a port GUID and its key", {any, any},
            [&](const auto& row) { port_keys_[Guid{row[0]}] = row[1]; });
  read_rows(file("/neighbors"), "GUID:PORT GUID:PORT", {any, 255, any, 255}, [&](const auto& row) {
    neighbours_[{Guid{row[0]}, static_cast<PortNumber>(row[1])}] = Guid{row[2]};
  });
  if (access((folder + "/guid2lid").c_str(), F_OK) != 0) return;
  read_rows(file("/guid2lid"), "a port GUID, its first LID and its last", {any, 0xffff, 0xffff}, [&](const auto& row) {
    lid_owners_[Lid{static_cast<std::uint16_t>(row[1])}] = {Lid{static_cast<std::uint16_t>(row[2])}, Guid{row[0]}};
  });
}

std::optional<Guid> Keys::destination_of(const Request& request, Guid local_port) const {
  if (request.mad.header.mad_class == wire::MadClass::lid_routed_smp) {
    auto owner = lid_owners_.upper_bound(request.to.lid);
    if (owner == lid_owners_.begin() || request.to.lid > (--owner)->second.last) return std::nullopt;
    return owner->second.guid;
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

void Keys::stamp(Request& request, Guid local_port) const {
  if (request.mad.key != 0) return;
  if (has_vendor_key(request.mad.header.mad_class)) request.mad.key = vendor_key;
  if (request.mad.header.mad_class == wire::MadClass::congestion) request.mad.key = cc_key;
  if (!is_smp(request.mad.header.mad_class)) return;
  const auto destination = port_keys_.empty() ? std::nullopt : destination_of(request, local_port);
  const auto own = destination ? port_keys_.find(*destination) : port_keys_.end();
  request.mad.key = own != port_keys_.end() ? own->second : m_key;
}

}  // namespace ibsh::engine
