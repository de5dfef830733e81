#pragma once

#include "engine/engine.h"
#include "wire/sa.h"

namespace ibsh::mgmt {

struct SaQuery {
  explicit SaQuery(const wire::RecordType& record_type, wire::Method how = wire::Method::get_table)
      : type(&record_type), method(how) {}

  /// Asks for records that have this value there.
  template <class Layout, class Word>
  SaQuery& with(Word Layout::*member, const std::type_identity_t<Word>& value) {
    wire::store(data, wire::span_of(member).offset / 8, wire::bytes_of(value));
    mask |= wire::mask_of(member);
    return *this;
  }

  const wire::RecordType* type;
  wire::Method method;
  wire::SaData data{};
  std::uint64_t mask = 0;
  std::uint64_t sm_key = 0;
  std::uint32_t modifier = 0;
};

struct SaAnswer {
  enum class Outcome {
    ok,
    no_match,
    cut,       ///< `records` are, or may be, only the start of the table
    refused,   ///< for want of the right SM_Key
    rejected,  ///< with another status
    no_sm,
    no_reply,  ///< though the SA answers other questions
  };

  Outcome outcome = Outcome::no_reply;
  std::uint16_t status = 0;
  std::string message;  ///< unless it is `ok`
  std::vector<std::vector<std::uint8_t>> records;
  std::size_t spoilt = 0;  ///< of a cut table, how many of the last records may hold garbage

  /// Fails unless the SA gave its records, if only some or none.
  void require_records() const;
};

std::string_view to_string(SaAnswer::Outcome outcome);

/// To the SA at the LID of this port's master SM.
engine::Request sa_request(const transport::LocalPort& port, const SaQuery& query);

/// The subnet administrator, which is at the LID of the local port's master SM.
class SaClient {
 public:
  /// `port_now` reads the local port again, in case another SM has taken over.
  SaClient(engine::Engine& engine, transport::LocalPort port, std::function<transport::LocalPort()> port_now)
      : engine_(engine), port_(std::move(port)), port_now_(std::move(port_now)) {}

  /// A change is sent only once. If a question meets silence, further ones tell why.
  SaAnswer ask(const SaQuery& query);
  /// For many short answers from an SA that is known to be there.
  std::vector<SaAnswer> ask_all(std::span<const SaQuery> queries);

  const transport::LocalPort& port() const { return port_; }

 private:
  bool answers(std::uint64_t sm_key);
  std::optional<SaAnswer> explain_silence(const SaQuery& query);

  engine::Engine& engine_;
  transport::LocalPort port_;
  std::function<transport::LocalPort()> port_now_;
};

}  // namespace ibsh::mgmt
