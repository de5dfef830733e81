#include "mgmt/sa.h"

namespace ibsh::mgmt {
namespace {

using namespace wire;
using Outcome = SaAnswer::Outcome;

/// The kernel's timeout covers the whole of a table, which a busy SA may take seconds to send.
constexpr std::array patience_for_a_table{1U, 4U, 20U};
/// A change cannot be sent again, so it gets the time of all tries at once.
constexpr unsigned patience_for_a_change = 4;
/// ibsim, which has no RMPP, spoils what lies beyond.
constexpr std::size_t sound_bytes_without_rmpp = 224;
/// Several for each port of a full subnet.
constexpr std::size_t most_records = 2'000'000;

bool is_change(Method method) { return method != Method::get && method != Method::get_table; }

SaAnswer refusal(const SaQuery& query, std::uint16_t status) {
  const std::string why = describe_sa_status(status);
  if (status == sa_status::no_records) return {Outcome::no_match, status, "no record matches"};
  // OpenSM calls a question about P_Keys invalid if it lacks the key.
  const bool wants_key = status == sa_status::denied ||
                         (status == sa_status::invalid && query.type->id == PKeyRecord::id && query.sm_key == 0);
  if (!wants_key) return {Outcome::rejected, status, fmt::format("the SA rejected {}: {}", query.type->name, why)};
  return {Outcome::refused, status,
          fmt::format("the SA refused {} {}: {}", query.type->name,
                      query.sm_key == 0 ? "without the SM_Key" : "with this SM_Key", why)};
}

/// The first segment gives the payload of all of them together, or 0.
bool lacks_announced_bytes(const SaHeader& header, std::size_t size) {
  const std::size_t payload = (header.rmpp_flags & rmpp::first) != 0 ? header.payload_length.value() : 0;
  const std::size_t segments = (payload + rmpp::full_payload - 1) / rmpp::full_payload;
  return size - sizeof(SaHeader) + (segments * rmpp::header_in_payload) < payload;
}

/// The kernel passes a table on with the header of its first segment. Without that, nobody has put segments together.
bool may_be_cut(const SaHeader& header, std::size_t size, std::size_t stride) {
  if ((header.rmpp_flags & rmpp::first) != 0)
    return lacks_announced_bytes(header, size) || (size <= mad_size && (header.rmpp_flags & rmpp::last) == 0);
  return size <= mad_size && size > std::max(sound_bytes_without_rmpp, sizeof(SaHeader) + stride);
}

/// OpenSM reads the number of a P_Key block in network order, but writes it in its host's.
void mend_block_number(const SaQuery& query, std::span<std::uint8_t> record) {
  const BitSpan block = span_of(&PKeyRecord::block_num);
  const std::uint64_t number = block.get(record);
  const bool is_asked_for = (query.mask & query.type->mask_of(block)) != 0 && block.get(query.data) == number;
  if ((number & 0xffU) == 0 && !is_asked_for) block.set(record, number >> 8U);
}

SaAnswer read_answer(const SaQuery& query, const engine::Reply& reply) {
  if (reply.outcome == engine::Outcome::bad_status) return refusal(query, reply.status);
  if (!reply.ok()) return {Outcome::no_reply, 0, "the SA: " + reply.describe(query.type->name)};
  const auto header = load<SaHeader>(reply.bytes);
  const std::size_t size = query.type->size();
  auto rest = std::span(reply.bytes).subspan(sizeof(SaHeader));
  const bool is_table = query.method == Method::get_table;
  const std::size_t stride = is_table ? std::size_t{8} * header.record_words : rest.size();
  if (is_table && (stride == 0 || (rest.empty() && !lacks_announced_bytes(header, reply.bytes.size()))))
    return {Outcome::no_match, 0, "no record matches"};

  if (rest.size() > most_records * stride) {
    return {Outcome::rejected, 0,
            fmt::format("the table has over {} {}s: ask for a part of it", most_records, query.type->name)};
  }

  SaAnswer answer{Outcome::ok};
  // An SA of an older specification has shorter records, and the last one need not have its padding.
  for (; !rest.empty() && rest.size() >= std::min(size, stride); rest = rest.subspan(std::min(stride, rest.size()))) {
    const auto record = rest.first(std::min(size, stride));
    answer.records.emplace_back(record.begin(), record.end()).resize(size);
    if (query.type->id == PKeyRecord::id) mend_block_number(query, answer.records.back());
  }
  if (is_table && (!rest.empty() || may_be_cut(header, reply.bytes.size(), stride))) {
    answer.outcome = Outcome::cut;
    answer.message = fmt::format("the table of {}s is cut short: it did not come whole by RMPP", query.type->name);
    const std::size_t sound = std::max<std::size_t>(1, (sound_bytes_without_rmpp - sizeof(SaHeader)) / stride);
    if (reply.bytes.size() <= mad_size && answer.records.size() > sound) answer.spoilt = answer.records.size() - sound;
  }
  return answer;
}

}  // namespace

void SaAnswer::require_records() const {
  switch (outcome) {
    case Outcome::refused: fail(ErrorKind::refused, "{}. Give it with -sm-key; OpenSM has it as sa_key", message);
    case Outcome::rejected: throw Error(ErrorKind::status, message);
    case Outcome::no_sm: throw Error(ErrorKind::no_sm, message);
    case Outcome::no_reply: throw Error(ErrorKind::timeout, message);
    default: break;
  }
}

std::string_view to_string(Outcome outcome) {
  constexpr std::array names{"ok", "no_match", "cut", "refused", "rejected", "no_sm", "no_reply"};
  return names.at(static_cast<std::size_t>(outcome));
}

engine::Request sa_request(const transport::LocalPort& port, const SaQuery& query) {
  SaHeader header{request_header(MadClass::sa, query.method, query.type->id, query.modifier)};
  header.common.class_version = sa_class_version;
  header.sm_key = query.sm_key;
  header.mask = query.mask;
  engine::Request request{.to = {port.sm_lid.value_or(Lid{}), 1, port.sm_sl},
                          .mad = recast<Mad>(header),
                          .changes_device = is_change(query.method),
                          .repeatable = !is_change(query.method),
                          .least_reply_size = sizeof(SaHeader),
                          .patience = is_change(query.method) ? patience_for_a_change : 1};
  if (query.method != Method::get_table) request.least_reply_size += query.type->size();
  if (query.mask != 0 || is_change(query.method)) store(writable_bytes_of(request.mad), sizeof(SaHeader), query.data);
  return request;
}

bool SaClient::answers(std::uint64_t sm_key) {
  SaQuery probe(record_type<ClassPortInfo>(), Method::get);
  probe.sm_key = sm_key;
  return !engine_.call(sa_request(port_, probe)).bytes.empty();
}

std::optional<SaAnswer> SaClient::explain_silence(const SaQuery& query) {
  port_ = port_now_();
  if (!port_.sm_lid) {
    return SaAnswer{Outcome::no_sm, 0,
                    fmt::format("no SM has configured the local port {}: is one running?", port_.label())};
  }
  if (!answers(0)) {
    return SaAnswer{Outcome::no_sm, 0,
                    fmt::format("no SM answers at LID {}, where the local port {} last had its master: is one running?",
                                port_.sm_lid->value, port_.label())};
  }
  if (query.sm_key == 0 || answers(query.sm_key)) return std::nullopt;
  return SaAnswer{Outcome::refused, 0, "the SA answers without an SM_Key but not with this one, so that is wrong"};
}

SaAnswer SaClient::ask(const SaQuery& query) {
  engine::Request request = sa_request(port_, query);
  // Silence is looked into before the next try.
  request.repeatable = false;
  const bool is_sent = port_.sm_lid.has_value();
  engine::Reply reply = is_sent ? engine_.call(request) : engine::Reply();
  if (!reply.is_in_doubt()) return read_answer(query, reply);
  if (auto reason = explain_silence(query)) return *std::move(reason);
  if (is_sent && request.changes_device) {
    return {Outcome::no_reply, 0,
            fmt::format("the SA: {}, so whether it took effect is unknown", reply.describe(query.type->name))};
  }
  request = sa_request(port_, query);
  if (query.method == Method::get_table) {
    request.repeatable = false;
    for (const unsigned patience : patience_for_a_table) {
      request.patience = patience;
      if (reply.is_in_doubt()) reply = engine_.call(request);
    }
  } else {
    reply = engine_.call(request);
  }
  SaAnswer answer = read_answer(query, reply);
  if (answer.outcome == Outcome::no_reply) {
    answer.message += fmt::format(", though it answers other questions: try a longer -t{}",
                                  query.sm_key == 0 ? ", or the SM_Key" : "");
  }
  return answer;
}

std::vector<SaAnswer> SaClient::ask_all(std::span<const SaQuery> queries) {
  std::vector<SaAnswer> all(queries.size());
  for (std::size_t i = 0; i < queries.size(); ++i) {
    engine_.submit(sa_request(port_, queries[i]), [&, i](const engine::Reply& reply) {
      all[i] = read_answer(queries[i], reply);
      // Or else every one of thousands would wait out its tries.
      if (all[i].outcome == Outcome::no_reply) all[i].require_records();
    });
  }
  engine_.run("asking the SA");
  return all;
}

}  // namespace ibsh::mgmt
