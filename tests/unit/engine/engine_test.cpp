// The engine against a wire that each test scripts, on a virtual clock.

#include <filesystem>
#include <fstream>
#include <random>
#include <set>

#include "engine/task.h"
#include "mgmt/pma.h"
#include "mgmt/smp.h"
#include "tests/support/fabrics.h"

namespace ibsh {
namespace {

using namespace std::chrono_literals;
using namespace wire;
using engine::Outcome;
using engine::Reply;
using testing::HasSubstr;
using transport::Duration;

struct Sent {
  transport::Address to;
  Mad mad;
  transport::Time at;
};

class ScriptedWire : public transport::Transport {
 public:
  std::function<void(const Sent&)> on_send = [this](const Sent& request) { reply(request); };
  std::vector<Sent> sent;
  std::error_code send_error;
  std::size_t most_pending = 0;

  void reply(const Sent& request, std::uint16_t status = 0, Duration delay = 1ms, std::size_t size = mad_size) {
    Mad mad = request.mad;
    mad.header.method = Method::get_response;
    mad.header.agent_id = 0xabcd;
    mad.header.status =
        static_cast<std::uint16_t>(status | (mad.header.mad_class == MadClass::directed_smp ? 0x8000 : 0));
    deliver(mad, false, delay, size);
  }

  void deliver(const Mad& mad, bool timed_out, Duration delay, std::size_t size) {
    const auto bytes = bytes_of(mad).first(size);
    queue_.emplace(clock_ + delay, transport::Incoming{{}, timed_out, {bytes.begin(), bytes.end()}});
    most_pending = std::max(most_pending, queue_.size());
  }

  void skip(Duration time) { clock_ += time; }
  const transport::LocalPort& port() const override { return port_; }
  transport::Time now() const override { return clock_; }

  std::error_code send(const transport::Address& to, std::span<const std::uint8_t> mad, Duration /*timeout*/) override {
    if (send_error) return send_error;
    sent.push_back({to, load<Mad>(mad), clock_});
    on_send(Sent(sent.back()));
    return {};
  }

  bool receive(transport::Incoming& incoming, Duration wait) override {
    if (queue_.empty() || queue_.begin()->first > clock_ + wait) {
      clock_ += wait;
      return false;
    }
    clock_ = std::max(clock_, queue_.begin()->first);
    incoming = queue_.extract(queue_.begin()).mapped();
    return true;
  }

 private:
  transport::LocalPort port_{.device = "test", .number = 1, .guid = Guid{0x11}};
  transport::Time clock_{};
  std::multimap<transport::Time, transport::Incoming> queue_;
};

engine::Request get(std::uint16_t lid, std::uint32_t modifier = 0) {
  return mgmt::smp_request(Lid{lid}, Method::get, PortInfo::id, modifier);
}

engine::Request unrepeatable_change() {
  PortInfo info{};
  set_phys_state(info, PhysState::polling);
  return mgmt::smp_request(Lid{1}, Method::set, PortInfo::id, 1, recast<SmpData>(info));
}

class EngineTest : public testing::Test {
 protected:
  EngineTest() { start({}); }

  void start(const engine::Settings& settings, engine::Keys keys = {}) {
    auto owned = std::make_unique<ScriptedWire>();
    line = owned.get();
    engine.emplace(std::move(owned), settings, std::move(keys), monitor);
  }

  Monitor monitor;
  ScriptedWire* line = nullptr;
  std::optional<engine::Engine> engine;
};

TEST_F(EngineTest, MasksTheDirectionBitOutOfTheStatus) {
  const auto request = mgmt::smp_request(DirectedRoute(), Method::get, NodeInfo::id);
  EXPECT_TRUE(engine->call(request).ok());
  line->on_send = [&](const Sent& sent) { line->reply(sent, status::bad_value); };
  const Reply reply = engine->call(request);
  EXPECT_EQ(reply.outcome, Outcome::bad_status);
  EXPECT_EQ(reply.status, 0x1c);
  EXPECT_EQ(line->sent.size(), 2);
}

TEST_F(EngineTest, KeepsItsOwnDeadlineAndRetriesWithNewIds) {
  line->on_send = [](const Sent&) {};
  EXPECT_EQ(engine->call(get(1)).outcome, Outcome::no_reply);
  std::set<std::uint32_t> ids;
  for (const Sent& sent : line->sent) ids.insert(sent.mad.header.transaction_id);
  EXPECT_EQ(line->sent.size(), 4);
  EXPECT_EQ(ids.size(), 4);
  EXPECT_GE(line->now(), 2000ms);
  EXPECT_LT(line->now(), 2200ms);
}

TEST_F(EngineTest, TakesTheKernelsTimeoutWhichIsOnlyAHeader) {
  line->on_send = [&](const Sent& sent) {
    line->sent.size() < 3 ? line->deliver(sent.mad, true, 5ms, sizeof(MadHeader)) : line->reply(sent);
  };
  EXPECT_TRUE(engine->call(get(1)).ok());
  EXPECT_EQ(line->now(), 11ms);
}

TEST_F(EngineTest, NeverRepeatsWhatIsUnsafeToRepeat) {
  line->on_send = [](const Sent&) {};
  EXPECT_EQ(engine->call(unrepeatable_change()).outcome, Outcome::no_reply);
  EXPECT_EQ(line->sent.size(), 1);
}

TEST_F(EngineTest, WaitsLongerAfterEachBusyAndThenRepeatsAnything) {
  line->on_send = [&](const Sent& sent) { line->reply(sent, line->sent.size() < 4 ? status::busy : status::ok); };
  EXPECT_TRUE(engine->call(unrepeatable_change()).ok());
  ASSERT_EQ(line->sent.size(), 4);
  EXPECT_GT(line->sent[3].at - line->sent[2].at, line->sent[1].at - line->sent[0].at);
}

TEST_F(EngineTest, GivesUpOnADeviceThatStaysBusy) {
  line->on_send = [&](const Sent& sent) { line->reply(sent, status::busy); };
  EXPECT_EQ(engine->call(get(1)).describe("PortInfo"), "PortInfo was refused: busy (status 0x0001)");
}

Sent redirecting(Sent sent, std::uint16_t lid) {
  ClassPortInfo info{};
  info.redirect_lid = lid;
  info.redirect_qp_word = 9;
  info.redirect_p_key = 0x8001;
  class_port_info::redirect_sl.set(info, 3);
  PmaMad mad{sent.mad.header, {}, recast<PmaData>(info)};
  mad.header.attribute_id = ClassPortInfo::id;
  sent.mad = recast<Mad>(mad);
  return sent;
}

TEST_F(EngineTest, FollowsARedirectWithTheSameRequest) {
  line->on_send = [&](const Sent& sent) {
    sent.to.lid.value == 7 ? line->reply(sent) : line->reply(redirecting(sent, 7), status::redirect);
  };
  const Reply reply = engine->call(mgmt::read_counters({Lid{1}, 5}, mgmt::CounterSet::narrow));
  ASSERT_TRUE(reply.ok());
  EXPECT_EQ(reply.attribute<PortCounters>().port_select, 5);
  const transport::Address to = line->sent.back().to;
  EXPECT_EQ(std::tuple(to.qp, to.sl, to.p_key), std::tuple(9U, 3, 0x8001));
}

TEST_F(EngineTest, StopsFollowingEndlessRedirects) {
  line->on_send = [&](const Sent& sent) { line->reply(redirecting(sent, 7), status::redirect); };
  EXPECT_EQ(engine->call(mgmt::read_pma_capabilities(Lid{1})).status, status::redirect);
  EXPECT_EQ(line->sent.size(), 4);
}

TEST_F(EngineTest, RefusesRepliesThatAreShortOrAnswerSomethingElse) {
  line->on_send = [&](const Sent& sent) { line->reply(sent, 0, 1ms, 100); };
  EXPECT_EQ(engine->call(get(1)).outcome, Outcome::malformed);
  line->on_send = [&](Sent sent) {
    sent.mad.header.attribute_id = NodeInfo::id;
    line->reply(sent);
  };
  EXPECT_EQ(engine->call(get(1)).outcome, Outcome::malformed);
}

TEST_F(EngineTest, CountsAndDropsStrays) {
  line->on_send = [&](const Sent& sent) {
    Sent other_class = sent;
    other_class.mad.header.mad_class = MadClass::pma;
    line->reply(other_class, status::bad_value);
    line->deliver(sent.mad, false, 1ms, mad_size);  // a request, not a reply
    line->deliver(sent.mad, false, 1ms, 3);
    line->reply(sent, 0, 2ms);
  };
  EXPECT_TRUE(engine->call(get(1)).ok());
  EXPECT_EQ(engine->statistics().strays, 3);
}

TEST_F(EngineTest, ALateReplyAnswersNoLaterRequest) {
  line->on_send = [&](const Sent& sent) {
    line->sent.size() == 1 ? line->reply(sent, status::bad_value, 600ms) : line->reply(sent, 0, 200ms);
  };
  EXPECT_TRUE(engine->call(get(1)).ok());
  EXPECT_EQ(engine->statistics().strays, 1);
}

TEST_F(EngineTest, RepliesThatWaitedWhileTheProcessWasHeldUpCount) {
  for (std::uint16_t lid = 1; lid <= 3; ++lid) engine->submit(get(lid), [&](const Reply&) { line->skip(10s); });
  engine->run("test");
  EXPECT_EQ(engine->statistics().timeouts, 0);
}

TEST_F(EngineTest, ThoseBehindAStrayCountToo) {
  for (int i = 0; i < 3; ++i) engine->submit(unrepeatable_change(), [&](const Reply&) { line->skip(10s); });
  line->on_send = [&](const Sent& sent) {
    line->reply(sent, 0, std::chrono::milliseconds(line->sent.size()));
    line->reply(sent, 0, std::chrono::milliseconds(line->sent.size()));
  };
  engine->run("test");
  EXPECT_EQ(engine->statistics().timeouts, 0);
  EXPECT_EQ(engine->statistics().strays, 2);
}

TEST_F(EngineTest, ReportsASendThatFails) {
  line->send_error = std::make_error_code(std::errc::invalid_argument);
  EXPECT_EQ(engine->call(get(1)).describe("PortInfo"), "PortInfo could not be sent: Invalid argument");
}

TEST_F(EngineTest, FillsEachWindowAndNoMore) {
  for (std::uint16_t lid = 1; lid <= 300; ++lid) engine->submit(get(lid), [](const Reply&) {});
  engine->run("test");
  EXPECT_EQ(line->most_pending, 8);
  for (std::uint16_t lid = 1; lid <= 300; ++lid)
    engine->submit(mgmt::read_pma_capabilities(Lid{lid}), [](const Reply&) {});
  engine->run("test");
  EXPECT_EQ(line->most_pending, 128);
}

TEST_F(EngineTest, ASilentDeviceHoldsUpNoOther) {
  line->on_send = [&](const Sent& sent) {
    if (sent.to.lid.value != 1) line->reply(sent);
  };
  transport::Time last_answer{};
  for (std::uint32_t i = 0; i < 40; ++i) engine->submit(get(1, i), [](const Reply&) {});
  for (std::uint32_t i = 0; i < 40; ++i) engine->submit(get(2, i), [&](const Reply&) { last_answer = line->now(); });
  engine->run("test");
  EXPECT_EQ(last_answer, 10ms);
}

TEST_F(EngineTest, AFabricThatTurnsSlowGetsNoWiderWindow) {
  engine->call(get(1));
  line->on_send = [&](const Sent& sent) { line->reply(sent, 0, 200ms); };
  for (std::uint16_t lid = 1; lid <= 400; ++lid) engine->submit(get(lid), [](const Reply&) {});
  engine->run("");
  EXPECT_EQ(line->most_pending, 8);
}

TEST_F(EngineTest, ARequestWithoutReplyHoldsItsPlaceUntilItsTimeout) {
  engine->call(get(1));
  line->on_send = [](const Sent&) {};
  for (std::uint16_t lid = 1; lid <= 50; ++lid) engine->submit(get(lid), [](const Reply&) {});
  engine->run("");
  ASSERT_EQ(line->sent.size(), 201);
  for (std::size_t i = 9; i < line->sent.size(); ++i) EXPECT_GE(line->sent[i].at - line->sent[i - 8].at, 500ms);
}

TEST_F(EngineTest, TheTotalWindowCoversEveryClass) {
  start({.smp_window = 3, .total_window = 3});
  for (std::uint16_t lid = 1; lid <= 20; ++lid) {
    engine->submit(get(lid), [](const Reply&) {});
    engine->submit(mgmt::read_pma_capabilities(Lid{lid}), [](const Reply&) {});
  }
  engine->run("");
  EXPECT_EQ(std::pair(line->sent.size(), line->most_pending), std::pair(40UL, 3UL));
}

TEST_F(EngineTest, ABriefRequestWaitsSomeUsualRoundTrips) {
  line->on_send = [&](const Sent& sent) { line->reply(sent, 0, 5ms); };
  engine->call(get(1));
  line->on_send = [](const Sent&) {};
  engine::Request request = get(1);
  request.is_brief = true;
  request.repeatable = false;
  engine->call(request);
  EXPECT_EQ(line->now(), 5ms + 40ms + 20ms);
}

TEST_F(EngineTest, ASlowFabricGetsNoWiderWindow) {
  line->on_send = [&](const Sent& sent) { line->reply(sent, 0, 100ms); };
  for (std::uint16_t lid = 1; lid <= 100; ++lid) engine->submit(get(lid), [](const Reply&) {});
  engine->run("");
  EXPECT_EQ(line->most_pending, 8);
}

engine::Task<> ask_then_wait(engine::Engine& engine, std::uint16_t lid, std::vector<int>& order) {
  const Reply reply = co_await ask(engine, get(lid));
  if (lid == 1) fail(ErrorKind::value, "the first gives up");
  co_await pause(engine, 10s / lid);
  if (reply.ok()) order.push_back(lid);
}

TEST_F(EngineTest, TasksWaitSideBySideAndOutliveOneThatFails) {
  std::vector<int> order;
  std::vector<engine::Task<>> tasks;
  for (std::uint16_t lid = 1; lid <= 4; ++lid) tasks.push_back(ask_then_wait(*engine, lid, order));
  EXPECT_EQ(test::failure_of([&] { run_all(*engine, std::move(tasks), ""); }), "VALUE: the first gives up");
  EXPECT_THAT(order, testing::ElementsAre(4, 3, 2));
  EXPECT_EQ(line->now(), 5001ms);
}

TEST_F(EngineTest, EachRequestGetsItsOwnOutcomeOnABadWire) {
  for (unsigned seed = 0; seed < 20; ++seed) {
    std::mt19937 random(seed);
    line->on_send = [&](const Sent& sent) {
      const auto delay = std::chrono::milliseconds(random() % 700);
      const auto fate = random() % 10;
      if (fate >= 2) line->reply(sent, fate == 2 ? status::busy : status::ok, delay);
      if (fate == 3) line->reply(sent, 0, delay + 1ms);
    };
    std::vector<int> endings(200);
    int answered = 0;
    for (std::uint32_t i = 0; i < endings.size(); ++i) {
      engine->submit(get(static_cast<std::uint16_t>(1 + i % 13), i), [&, i](const Reply& reply) {
        ++endings[i];
        answered += static_cast<int>(reply.ok() && load<MadHeader>(reply.bytes).modifier == i);
        EXPECT_TRUE(reply.outcome == Outcome::no_reply || load<MadHeader>(reply.bytes).modifier == i);
      });
    }
    engine->run("test");
    EXPECT_THAT(endings, testing::Each(1));
    EXPECT_GT(answered, 180);
  }
}

TEST_F(EngineTest, ReadOnlyGoesByTheRequestNotTheMethod) {
  start({.read_only = true});
  engine::Request changing_get = get(1);
  changing_get.changes_device = true;
  EXPECT_THAT(test::failure_of([&] { engine->call(changing_get); }), HasSubstr("READ_ONLY"));
  EXPECT_THAT(test::failure_of([&] { engine->call(unrepeatable_change()); }), HasSubstr("READ_ONLY"));
  EXPECT_TRUE(line->sent.empty());
  EXPECT_TRUE(engine->call(get(1)).ok());
}

TEST_F(EngineTest, AStopDropsWhatIsQueuedAndSaysWhatWasSent) {
  line->on_send = [&](const Sent&) { monitor.request_stop(); };
  for (int i = 0; i < 10; ++i) engine->submit(unrepeatable_change(), [](const Reply&) { FAIL(); });
  EXPECT_EQ(test::failure_of([&] { engine->run("test"); }),
            "INTERRUPTED: interrupted after sending 4 changes, which may have taken effect");
  line->on_send = [&](const Sent& sent) { line->reply(sent); };
  EXPECT_TRUE(engine->call(get(1)).ok());
  EXPECT_EQ(line->sent.size(), 5);
}

TEST_F(EngineTest, ALastingStopLetsNothingFurtherOut) {
  monitor.request_stop(Monitor::Stop::lasting);
  for (int i = 0; i < 2; ++i)
    EXPECT_THAT(test::failure_of([&] { engine->call(unrepeatable_change()); }), HasSubstr("INTERRUPTED"));
  EXPECT_TRUE(line->sent.empty());
}

TEST_F(EngineTest, UninterruptedStepsLeaveTheStopForLater) {
  monitor.request_stop();
  {
    const engine::Engine::Uninterrupted together(*engine);
    EXPECT_TRUE(engine->call(get(1)).ok());
  }
  EXPECT_EQ(test::failure_of([&] { engine->call(get(1)); }), "INTERRUPTED: interrupted");
}

TEST_F(EngineTest, StampsEachDestinationsOwnKey) {
  std::string folder = testing::TempDir() + "keysXXXXXX";
  ASSERT_NE(mkdtemp(folder.data()), nullptr);
  std::ofstream(folder + "/guid2mkey") << "0x11 0xa\n\n0x20 0xb\r\n\n0x31 0xc\n";
  std::ofstream(folder + "/neighbors") << "0x11:1 0x20:3\n\n0x20:12 0x31:1\n";
  std::ofstream(folder + "/guid2lid") << "0x31 0x0004 0x0007\n";
  engine::Keys keys;
  keys.m_key = 0xf;
  keys.read_opensm_cache(folder);
  std::ofstream(folder + "/guid2mkey") << "0x11 0xa\n0x20 0xsecret\n";
  EXPECT_EQ(test::failure_of([&] { engine::Keys().read_opensm_cache(folder); }),
            "FILE: " + folder + "/guid2mkey, line 2: expected a port GUID and its key");
  std::filesystem::remove_all(folder);

  start({}, keys);
  const auto key_for = [&](const mgmt::SmpPath& path) {
    engine->call(mgmt::smp_request(path, Method::get, NodeInfo::id));
    return line->sent.back().mad.key.value();
  };
  EXPECT_EQ(key_for(DirectedRoute()), 0xa);
  EXPECT_EQ(key_for(DirectedRoute().then(1)), 0xb);
  EXPECT_EQ(key_for(DirectedRoute().then(1).then(12)), 0xc);
  EXPECT_EQ(key_for(DirectedRoute().then(1).then(18)), 0xf);
  EXPECT_EQ(key_for(Lid{6}), 0xc);
  EXPECT_EQ(key_for(Lid{8}), 0xf);
  engine->call(mgmt::read_pma_capabilities(Lid{6}));
  EXPECT_EQ(line->sent.back().mad.key.value(), 0);
}

TEST_F(EngineTest, EachClassHasItsOwnKeyFile) {
  std::string folder = testing::TempDir() + "keysXXXXXX";
  ASSERT_NE(mkdtemp(folder.data()), nullptr);
  EXPECT_THAT(test::failure_of([&] { engine::Keys().read_opensm_cache(folder); }), HasSubstr("has no guid2mkey"));
  std::ofstream(folder + "/guid2vskey") << "0x0000000000000031 0x00000000000000a1\n\n0x32 0xa2\n\n";
  std::ofstream(folder + "/guid2cckey") << "0x31 0xb1\n\n";
  std::ofstream(folder + "/guid2pmkey") << "0x31 0xc1\n\n0x32 0xc2\n\n";
  std::ofstream(folder + "/guid2lid") << "0x31 0x0004 0x0004\n";
  engine::Keys keys;
  keys.cc_key = 0xbf;
  keys.read_opensm_cache(folder);
  std::filesystem::remove_all(folder);

  start({}, keys);
  const auto keys_sent = [&] {
    std::vector<std::uint64_t> sent;
    for (const MadClass mad_class : {MadClass::vendor, MadClass::congestion, MadClass::pma, MadClass::lid_routed_smp}) {
      engine::Request request = get(4);
      request.mad.header.mad_class = mad_class;
      engine->call(request);
      sent.push_back(line->sent.back().mad.key);
    }
    return sent;
  };
  EXPECT_THAT(keys_sent(), testing::ElementsAre(0xa1, 0xb1, 0xc1, 0));
  engine::LidDirectory swept;
  swept.add({Lid{4}, Lid{4}, Guid{0x32}});
  engine->set_directory(swept);
  EXPECT_THAT(keys_sent(), testing::ElementsAre(0xa2, 0xbf, 0xc2, 0));
}

}  // namespace
}  // namespace ibsh
