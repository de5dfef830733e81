#include "swig/vendor_call.h"

#include "base/text.h"
#include "engine/task.h"
#include "swig/ibis_session.h"
#include "swig/unseen_problems.h"

namespace ibsh::tcl {

VendorCall::VendorCall(Context& context, std::string_view command, std::string_view failure)
    : context_(context), command_(command), failure_(failure) {
  require_bound(context);
}

VendorCall& VendorCall::send(std::uint32_t count, const LidList& lids, const MakeRequest& make) {
  std::vector<engine::Request> requests;
  within(fmt::format("{}: {}", failure_, command_), [&] {
    if (count == 0 || count > most_targets)
      fail(ErrorKind::value, "the count is {}, but must be from 1 to {}", count, most_targets);
    if (count != lids.size())
      fail(ErrorKind::value, "the count is {}, but the list has {}", count, counted(lids.size(), "LID"));
    for (const std::uint16_t lid : lids) requests.push_back(make(Lid{lid}));
  });
  for (engine::Request& request : requests) {
    if (is_smp(request.mad.header.mad_class)) request.mad.key = context_.ibis.options.m_key;
    if (has_vendor_key(request.mad.header.mad_class)) request.mad.key = context_.ibis.options.v_key;
  }
  engine::Engine& engine = bound_engine(context_);
  const auto replies = run_one(engine, ask_all(engine, requests), "waiting for replies");
  for (std::size_t i = 0; i < replies.size(); ++i) {
    Target& target = targets_.emplace_back(Target{Lid{lids[i]}, replies[i], {}});
    if (target.reply.ok()) continue;
    const bool may_have_acted = requests[i].changes_device && target.reply.is_in_doubt();
    target.trouble = fmt::format("LID {}: {}{}", lids[i], target.reply.describe(command_),
                                 may_have_acted ? ", so the outcome is unknown" : "");
    log_failure(context_, target.trouble);
  }
  return *this;
}

engine::Reply VendorCall::ask(std::uint16_t lid, const MakeRequest& make) {
  send(1, {lid}, make).require_all();
  return targets_.front().reply;
}

int VendorCall::require_all() const {
  std::vector<std::string> troubles;
  std::vector<std::string> succeeded;
  std::optional<ErrorKind> kind;
  for (const Target& target : targets_) {
    if (target.reply.ok()) {
      succeeded.push_back(std::to_string(target.lid.value));
      continue;
    }
    troubles.push_back(target.trouble);
    kind = kind.value_or(target.reply.error_kind());
  }
  if (!kind) return 0;
  if (!succeeded.empty()) troubles.push_back("acknowledged by " + join(succeeded, " "));
  fail(*kind, "{}: {}", failure_, join(troubles, "; "));
}

const VendorCall& VendorCall::require_any() const {
  if (std::ranges::none_of(targets_, [](const Target& target) { return target.reply.ok(); })) require_all();
  return *this;
}

std::string VendorCall::list(const Show& show, std::string_view silence) const {
  std::string text;
  std::vector<Problem> missed;
  for (const Target& target : targets_) {
    if (!target.reply.ok()) missed.push_back({.message = target.trouble});
    if (target.reply.ok()) {
      text += show(target.reply) + ' ';
    } else if (target.reply.outcome == engine::Outcome::bad_status) {
      text += fmt::format("{{TARGET_ERROR : Got remote error:{:#x}}} ", target.reply.status);
    } else {
      text += fmt::format("{{TARGET_ERROR : {}}} ", silence);
    }
  }
  note_target_errors(std::move(missed), context_.session->problems());
  return text;
}

std::string key_pair(std::string_view name, const engine::Reply& reply) {
  return fmt::format("{{{} {:#018x}}}", name, wire::load<wire::Mad>(reply.bytes).key.value());
}

std::string hex_pair(std::string_view name, std::uint64_t value) { return fmt::format("{{{} {:#x}}}", name, value); }

}  // namespace ibsh::tcl
