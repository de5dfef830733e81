#include "sa/fields.h"

#include "attributes/attribute.h"
#include "base/error.h"
#include "base/text.h"

namespace ibsh::sa {
namespace {

using namespace attributes;
using namespace wire;
using Kind = RecordField::Kind;
using Fields = std::vector<RecordField>;
using Data = std::span<const std::uint8_t>;

RecordField coded(std::string_view name, BitSpan bits, const Codec& codec, Kind kind = Kind::code) {
  return {name, bits, kind, [bits, show = codec.show](Data record) { return show(bits.get(record), bits); }, codec};
}

template <class Place>
RecordField code(std::string_view name, Place place, const Codec& codec = codec::number()) {
  return coded(name, span_of(place), codec);
}

RecordField comparing(std::uint64_t bits, RecordField field) {
  field.compared = bits;
  return field;
}

/// The SA sets the membership bit as it sees fit.
template <class Place>
RecordField partition(Place place) {
  return comparing(all_ones(15), code("pkey", place, codec::hex()));
}

template <class Place>
RecordField lid(std::string_view name, Place place, std::string_view port_field = {}) {
  RecordField field = coded(name, span_of(place), codec::number(), Kind::lid);
  field.port_field = port_field;
  return field;
}

template <class Place>
RecordField gid(std::string_view name, Place place) {
  const BitSpan bits = span_of(place);
  return {name, bits, Kind::gid, [bits](Data record) {
            const Gid value = gid_of(load<WireGid>(record, bits.offset / 8));
            return value == Gid{} ? Value() : Value(to_string(value));
          }};
}

template <class Place>
RecordField text(std::string_view name, Place place) {
  const BitSpan bits = span_of(place);
  return {name, bits, Kind::text,
          [bits](Data record) { return Value(printable(text_in(record.subspan(bits.offset / 8, bits.width / 8)))); }};
}

/// `count` entries of `width` bits, from the start of a member.
template <class Place>
RecordField list(std::string_view name, Place place, unsigned count, unsigned width, const Codec& codec = codec::hex(),
                 Kind kind = Kind::shown) {
  const BitSpan bits = span_of(place);
  return {name, bits, kind, [=, show = codec.show](Data record) {
            List entries;
            for (BitSpan entry{bits.offset, width}; entries.size() < count; entry.offset += width)
              entries.push_back(show(entry.get(record), entry));
            return Value(std::move(entries));
          }};
}

/// A value that shares its byte with a selector, which a query sets to "exactly".
template <class Place>
RecordField with_selector(std::string_view name, Place place, const Codec& inner) {
  constexpr BitSpan value{0, selected::value_bits};
  const Codec codec{[=](std::uint64_t byte, BitSpan /*bits*/) { return inner.show(byte & value.most(), value); },
                    [=](std::string_view typed, BitSpan /*bits*/) {
                      return selected::exactly(static_cast<unsigned>(inner.parse(typed, value)));
                    },
                    inner.words};
  return comparing(value.most(), code(name, place, codec));
}

Codec gbps() {
  CodeNames names;
  for (std::size_t rate = 0; rate < rates_in_gbps.size(); ++rate) {
    if (rates_in_gbps[rate] > 0) names.push_back({fmt::format("{}", rates_in_gbps[rate]), rate});
  }
  Codec codec = codec::one_of(names, names.size());
  codec.show = [](std::uint64_t rate, BitSpan /*bits*/) {
    const double value = rate < rates_in_gbps.size() ? rates_in_gbps[rate] : 0;
    const auto whole = static_cast<std::uint64_t>(value);
    if (value == 0) return Value(unknown_code(rate));
    return static_cast<double>(whole) == value ? Value(whole) : Value(value);
  };
  return codec;
}

/// `own`, then the fields that `ib get` has for the attribute that a record holds.
template <class Place>
Fields with_attribute(Fields own, std::string_view attribute, Place place) {
  for (const Field& field : find_attribute(attribute)->fields) {
    own.push_back(coded(field.name == "lid" ? "base_lid" : field.name,
                        {span_of(place).offset + field.bits.offset, field.bits.width}, field.codec,
                        field.access == Field::Access::secret ? Kind::secret : Kind::code));
  }
  return own;
}

Fields path_fields() {
  using Path = PathRecord;
  return {lid("slid", &Path::slid),
          lid("dlid", &Path::dlid),
          gid("sgid", &Path::sgid),
          gid("dgid", &Path::dgid),
          partition(&Path::pkey),
          code("sl", path::sl),
          with_selector("mtu", &Path::mtu, codec::mtu()),
          with_selector("rate", &Path::rate, gbps()),
          with_selector("packet_life", &Path::pkt_life, codec::number()),
          code("reversible", path::reversible, codec::flag()),
          comparing(0, code("service_id", &Path::service_id, codec::hex())),
          comparing(0, code("qos_class", path::qos_class)),
          code("traffic_class", &Path::tclass),
          code("flow_label", path::flow_label),
          code("hop_limit", path::hop_limit),
          comparing(0, code("num_paths", path::count, codec::number(1))),
          coded("preference", span_of(&Path::preference), codec::number(), Kind::shown)};
}

Fields member_fields() {
  using Member = MemberRecord;
  Codec states = codec::set_of({{"full", 1}, {"non_member", 2}, {"send_only", 4}, {"send_only_full", 8}}, 0);
  // No member has the state 0: the SA has blanked it.
  states.show = [show = states.show](std::uint64_t bits, BitSpan place) {
    return bits == 0 ? Value() : show(bits, place);
  };
  return {gid("mgid", &Member::mgid),
          code("mlid", &Member::mlid, codec::hex()),
          gid("port_gid", &Member::port_gid),
          coded("join_state", span_of(member::join_state), states, Kind::shown),
          partition(&Member::pkey),
          code("qkey", &Member::qkey, codec::hex()),
          code("sl", member::sl),
          with_selector("mtu", &Member::mtu, codec::mtu()),
          with_selector("rate", &Member::rate, gbps()),
          with_selector("packet_life", &Member::pkt_life, codec::number()),
          code("traffic_class", &Member::tclass),
          code("flow_label", member::flow_label),
          code("hop_limit", member::hop_limit),
          code("scope", member::scope),
          coded("proxy_join", span_of(&Member::proxy_flags), codec::flag(), Kind::shown)};
}

Fields service_fields() {
  using Service = ServiceRecord;
  return {code("id", &Service::service_id, codec::hex()),
          text("name", &Service::service_name),
          gid("gid", &Service::service_gid),
          code("pkey", &Service::service_pkey, codec::hex()),
          coded("lease", span_of(&Service::service_lease), codec::number(), Kind::shown),
          list("key", &Service::service_key, 2, 64, codec::hex(), Kind::secret),
          list("data8", &Service::service_data8, 16, 8),
          list("data16", &Service::service_data16, 8, 16),
          list("data32", &Service::service_data32, 4, 32),
          list("data64", &Service::service_data64, 2, 64)};
}

Fields inform_fields() {
  const auto inner = [](std::string_view name, BitSpan bits, const Codec& codec = codec::number()) {
    return coded(name, {span_of(&InformRecord::inform_info).offset + bits.offset, bits.width}, codec);
  };
  const unsigned details = span_of(&InformInfo::g_or_v).offset;
  return {gid("subscriber_gid", &InformRecord::subscriber_gid),
          code("enum", &InformRecord::subscriber_enum),
          inner("first_lid", span_of(&InformInfo::lid_range_begin)),
          inner("last_lid", span_of(&InformInfo::lid_range_end)),
          inner("generic", span_of(&InformInfo::is_generic), codec::flag()),
          inner("type", span_of(&InformInfo::trap_type), codec::hex()),
          inner("trap", {details, 16}),
          inner("qp", {details + 16, 24}),
          inner("producer", {details + 56, 24}, codec::hex())};
}

Fields class_fields() {
  const auto shown = [](std::string_view name, auto place, const Codec& codec = codec::number()) {
    return coded(name, span_of(place), codec, Kind::shown);
  };
  return {shown("base_version", &ClassPortInfo::base_version), shown("class_version", &ClassPortInfo::class_version),
          shown("capability_mask", &ClassPortInfo::capability_mask, codec::hex()),
          shown("capability_mask2", class_port_info::capability_mask2, codec::hex()),
          shown("resp_time", class_port_info::resp_time)};
}

std::vector<RecordView> device_views() {
  Codec arbitration;
  arbitration.show = [](std::uint64_t entry, BitSpan /*bits*/) {
    return Value(List{entry >> 8U & 0xfU, entry & 0xffU});
  };
  return {
      {"node",
       {"nr"},
       &record_type<NodeRecord>(),
       with_attribute({lid("lid", &NodeRecord::lid), text("description", &NodeRecord::node_desc)}, "nodeinfo",
                      &NodeRecord::node_info),
       {"lid", "description", "type", "ports", "guid", "port_guid"}},
      {"port",
       {"pir", "portinfo"},
       &record_type<PortInfoRecord>(),
       with_attribute({lid("lid", &PortInfoRecord::lid, "port"), code("port", &PortInfoRecord::port_num)}, "portinfo",
                      &PortInfoRecord::port_info),
       {"lid", "port", "state", "phys_state", "neighbor_mtu", "operational_vls"}},
      {"switch",
       {"swir", "switchinfo"},
       &record_type<SwitchInfoRecord>(),
       with_attribute({lid("lid", &SwitchInfoRecord::lid)}, "switchinfo", &SwitchInfoRecord::switch_info),
       {"lid", "linear_fdb_cap", "linear_fdb_top", "multicast_fdb_cap", "multicast_fdb_top", "life_time"}},
      {"sm",
       {"smir", "sminfo"},
       &record_type<SmInfoRecord>(),
       with_attribute({lid("lid", &SmInfoRecord::lid)}, "sminfo", &SmInfoRecord::sm_info)},
      {"link",
       {"lr"},
       &record_type<LinkRecord>(),
       {lid("from_lid", &LinkRecord::from_lid, "from_port"), code("from_port", &LinkRecord::from_port_num),
        lid("to_lid", &LinkRecord::to_lid, "to_port"), code("to_port", &LinkRecord::to_port_num)}},
      {"lft",
       {"lftr"},
       &record_type<LftRecord>(),
       {lid("lid", &LftRecord::lid), code("block", &LftRecord::block_num),
        list("ports", &LftRecord::lft, lids_per_lft_block, 8, codec::number())}},
      {"mft",
       {"mftr"},
       &record_type<MftRecord>(),
       {lid("lid", &MftRecord::lid), code("block", mft_record::block), code("position", mft_record::position),
        list("masks", &MftRecord::mft, lids_per_mft_block, 16)}},
      {"sl2vl",
       {"sl2vltable"},
       &record_type<SlToVlRecord>(),
       {lid("lid", &SlToVlRecord::lid, "out_port"), code("in_port", &SlToVlRecord::in_port_num),
        code("out_port", &SlToVlRecord::out_port_num),
        list("vls", &SlToVlRecord::slvl_tbl, service_levels, 4, codec::number())}},
      {"vlarb",
       {"vlar"},
       &record_type<VlArbRecord>(),
       {lid("lid", &VlArbRecord::lid, "port"), code("port", &VlArbRecord::port_num),
        code("block", &VlArbRecord::block_num), list("entries", &VlArbRecord::vl_arb_tbl, 32, 16, arbitration)}},
      {"pkey",
       {"pktr", "pkeytable"},
       &record_type<PKeyRecord>(),
       {lid("lid", &PKeyRecord::lid, "port"), code("port", &PKeyRecord::port_num),
        code("block", &PKeyRecord::block_num), list("pkeys", &PKeyRecord::pkey_tbl, 32, 16)}},
      {"guid",
       {"gir", "guidinfo"},
       &record_type<GuidRecord>(),
       {lid("lid", &GuidRecord::lid), code("block", &GuidRecord::block_num),
        list("guids", &GuidRecord::guid_info, 8, 64)}},
  };
}

const std::vector<RecordView>& views() {
  static const std::vector<RecordView> table = [] {
    std::vector<RecordView> all = device_views();
    all.push_back({"path",
                   {"pr"},
                   &record_type<PathRecord>(),
                   path_fields(),
                   {"slid", "dlid", "dgid", "pkey", "sl", "mtu", "rate"}});
    all.push_back({"mcmember",
                   {"mcmr", "mcm"},
                   &record_type<MemberRecord>(),
                   member_fields(),
                   {"mgid", "mlid", "port_gid", "join_state", "pkey", "sl", "mtu", "rate"}});
    all.push_back({"service", {"sr"}, &record_type<ServiceRecord>(), service_fields(), {"id", "name", "gid", "pkey"}});
    all.push_back({"inform", {"iir", "informinfo"}, &record_type<InformRecord>(), inform_fields()});
    all.push_back({"classportinfo", {"cpi"}, &record_type<ClassPortInfo>(), class_fields()});
    return all;
  }();
  return table;
}

}  // namespace

const RecordField* RecordView::find_field(std::string_view field) const {
  const auto found = std::ranges::find(fields, field, &RecordField::name);
  return found == fields.end() ? nullptr : &*found;
}

std::vector<std::string> RecordView::field_names() const {
  std::vector<std::string> names;
  for (const RecordField& field : fields) {
    if (field.kind < Kind::shown) names.emplace_back(field.name);
  }
  return names;
}

Record RecordView::show(Data record, bool shows_keys) const {
  Record members;
  for (const RecordField& field : fields) {
    if (shows_keys || field.kind != Kind::secret) members.push_back({std::string(field.name), field.show(record)});
  }
  return members;
}

std::vector<std::string> record_names() {
  std::vector<std::string> names;
  for (const RecordView& view : views()) names.emplace_back(view.name);
  return names;
}

const RecordView* find_record(std::string_view name) {
  const std::string lower = lowercase(name);
  const std::string_view stem =
      std::string_view(lower).substr(0, lower.ends_with("record") ? lower.size() - 6 : lower.size());
  const auto found = std::ranges::find_if(views(), [&](const RecordView& view) {
    return view.name == stem || std::ranges::count(view.aliases, stem) > 0 ||
           equal_ignoring_case(view.type->name, name);
  });
  return found == views().end() ? nullptr : &*found;
}

}  // namespace ibsh::sa
