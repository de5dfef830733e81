#include "suspects/job_log.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace ibsh::suspects {
namespace {

constexpr model::Timestamp log_read_at{std::chrono::seconds(1'772'400'000)};

JobLog log_of(std::initializer_list<std::string_view> lines) {
  JobLog log(log_read_at);
  for (const std::string_view line : lines) log.read_line(line);
  return log;
}

std::string failure_in(std::initializer_list<std::string_view> lines) {
  const JobLog log = log_of(lines);
  if (log.failures.size() != 1) return fmt::format("{} failures", log.failures.size());
  const Failure& failure = log.failures.front();
  return fmt::format("{}|{}|{}|{}", failure.host, failure.adapter, failure.peer,
                     failure.peer_lid.value_or(Lid{}).value);
}

TEST(JobLog, ReadsEachGenerationOfNccl) {
  EXPECT_EQ(failure_in({"n1:10:20 [0] transport/net_ib.cc:839 NCCL WARN NET/IB : Got completion with error 12, opcode "
                        "0, len 0, vendor err 129"}),
            "n1|||0");
  EXPECT_EQ(
      failure_in(
          {"[rank3]: 2026-03-01T03:12:05 n-2:10:20 [3] ib_plugin.c:1105 NCCL WARN NET/IB : Got completion from peer "
           "10.0.0.7<5000> with status=12 opcode=0 len=0 vendor err 129 (Recv) hca ibp26s0"}),
      "n-2|ibp26s0|10.0.0.7|0");
  EXPECT_EQ(
      failure_in({"n1:10:20 [0] transport/net_ib.cc:100 NCCL WARN NET/IB : mlx5_4:1 Got async event : port error"}),
      "n1|mlx5_4||0");
  EXPECT_EQ(failure_in({"n1:10:20 [0] NCCL INFO Channel 00 : 0[0] -> 8[0] [send] via NET/IB/0"}), "0 failures");
}

TEST(JobLog, AnIpoibAddressHoldsAPortGuid) {
  const JobLog log = log_of(
      {"n1:1:2 [0] x.cc:1 NCCL WARN NET/IB : Got completion from peer fe80::202:c903:8:e85%ib0<4> with error 10"});
  EXPECT_EQ(log.failures.at(0).peer_guid, Guid{0x0002c90300080e85});
  EXPECT_EQ(log.errors_of_hosts, 1);
}

TEST(JobLog, UcxNamesThePeerOnALaterLine) {
  EXPECT_EQ(
      failure_in(
          {"[n1:77   :0:77] ib_mlx5_log.c:171  Transport retry count exceeded on mlx5_2:1/IB (synd 0x15 vend 0x81)",
           "[n9:5:0:5] some other rank's output",
           "[n1:77   :0:77] ib_mlx5_log.c:171  DCI QP 0x5 wqe[0]: SEND [rqpn 0x9 rlid 412]"}),
      "n1|mlx5_2||412");
}

TEST(JobLog, TheTimeIsThatOfTheFirstFailureOrOfTheNextLineWithOne) {
  const std::string_view failure = "n1:1:2 [0] x.cc:1 NCCL WARN NET/IB : Got completion with error 12";
  const auto seconds = [](const JobLog& log) {
    return log.time().value_or(model::Timestamp()).time_since_epoch().count() / 1000;
  };
  EXPECT_EQ(seconds(log_of(
                {"2026-03-01T01:00:00Z step 1", failure, "2026-03-01T03:12:05Z abort", "2026-03-01T04:00:00Z end"})),
            1772334725);
  EXPECT_EQ(seconds(log_of({"[1772334725.101] [n1:7 :0] rc_verbs_iface.c:1 UCX  ERROR send completion with error: x",
                            "2026-03-01T04:00:00Z"})),
            1772334725);
  EXPECT_EQ(log_of({failure, "[rank0]:[E301 03:12:05.5 ProcessGroupNCCL.cpp:5] x"}).time(),
            history::try_parse_time("2026-03-01 03:12:05.5", log_read_at));
  EXPECT_FALSE(log_of({failure, "eta 01:02:03"}).time());
}

}  // namespace
}  // namespace ibsh::suspects
