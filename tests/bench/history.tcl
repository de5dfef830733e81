# The size of a history after 30 days of a round each minute, and the time that questions on such a file take.
#
# ROUNDS steady rounds (3) and one with faults are recorded on the simulator's clock. Then sqlite3 copies the last one's
# samples, events and states back in time until the file has what thinning leaves of 30 days: 1,500 rounds and 696 hours.
# SIDE (18) cubed is the number of hosts.
source [file dirname [info script]]/measure.tcl

set side [expr {[info exists env(SIDE)] ? $env(SIDE) : 18}]
set rounds [expr {[info exists env(ROUNDS)] ? $env(ROUNDS) : 3}]

benchmark "A history of [expr {$side ** 3}] hosts" {
    save fabric.net [lab::with_rates [lab::fat_tree $side $side $side $side] 4xNDR]
    set shell [list $ibsh --sim=fabric.net --history big.db]
    lassign [measure {} [list {*}$shell [save record.tcl "set rounds $rounds; set side $side\n[string trim {
        set ports [expr {2 * [llength [ib links]]}]
        puts "first round: [lindex [time {ib record}] 0] us"
        set most 0
        for {set round 1} {$round <= $rounds} {incr round} {
            ib sim clock 60
            incr spent [lindex [time {set most [expr {max($most, [dict get [ib record] mads])}]}] 0]
        }
        puts [format "steady round: %.2f s with the simulator's own time, at most %.2f MADs for each of %d ports" \
            [expr {$spent / 1e6 / $rounds}] [expr {double($most) / $ports}] $ports]
        # Ten faults a minute, which is far more than a fabric in use has.
        for {set i 1} {$i <= 5} {incr i} {
            set leaf leaf[expr {2 + $i % ($side * $side - 1)}]
            ib sim flap $leaf/[expr {$side + 1}]
            ib sim counter $leaf/1 symbol_errors 1000
        }
        ib sim clock 60
        ib record
    }]"]]] - - peak
    puts "[string trim [lab::contents output.txt]]\nrecorder: [format %.0f $peak] MB"
    puts [format "after %d rounds: %.1f MB" [expr {$rounds + 2}] [expr {[file size big.db] / 1e6}]]

    # The simulator carries no traffic, so the copies get figures as long as any can be.
    exec sqlite3 big.db << {
        PRAGMA journal_mode = OFF;
        PRAGMA synchronous = OFF;
        BEGIN;
        CREATE TEMP TABLE ago AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 43200) SELECT i FROM n;
        CREATE TEMP TABLE start AS SELECT time_ms AS t, (SELECT max(id) FROM rounds) AS last FROM rounds WHERE id = 1;
        CREATE TEMP TABLE model AS SELECT block, replace(traffic, '0', '37e9') AS traffic, replace(wait, '0', '12e5') AS wait, ber
            FROM samples, start WHERE period = last;
        CREATE TEMP TABLE faults AS SELECT events.* FROM events, start WHERE round = last AND since_ms IS NOT NULL;
        INSERT INTO periods SELECT -1500 - i, 1, t - (25 + i) * 3600000, t - (24 + i) * 3600000 FROM ago, start WHERE i <= 696;
        INSERT INTO periods SELECT -i, 0, t - i * 60000, t - (i - 1) * 60000 FROM ago, start WHERE i <= 1500;
        INSERT INTO samples SELECT id, block, traffic, wait, ber FROM periods CROSS JOIN model WHERE id < 0 ORDER BY id, block;
        INSERT INTO rounds SELECT -i, t - i * 60000, 0, boot, 60000, origin, mads, 0 FROM ago, start, rounds WHERE id = 1;
        INSERT INTO events SELECT NULL, -i, event, t - (i + 1) * 60000, t - i * 60000, t - i * 60000, t - i * 60000,
            port, peer, amount, cause, message, serial, victims FROM ago CROSS JOIN start CROSS JOIN faults ORDER BY i DESC;
        INSERT INTO states SELECT reading, port, -i, value FROM ago CROSS JOIN start CROSS JOIN states
            WHERE round = last AND (reading NOT IN ('counters', 'ber') OR i <= 1500 OR i % 60 = 0);
        UPDATE states SET round = -43201 WHERE round = 1;
        UPDATE layouts SET round = -43201 WHERE round = 1;
        UPDATE cables SET round = -43201 WHERE round = 1;
        COMMIT;
        PRAGMA journal_mode = WAL;
    }
    puts [format "at 30 days: %.0f MB, with %s events" [expr {[file size big.db] / 1e6}] [exec sqlite3 big.db {SELECT count(*) FROM events}]]

    set hosts [expr {$side ** 3}]
    foreach question [list {history -since 2h} {history leaf3/1 -since 30d} {history -worsening} {links -at 30s} {check -at 30s} \
            [list suspects -hosts "host\[1-[expr {min(512, $hosts)}]\]" -since 15m] [list suspects -hosts "host\[1-$hosts\]" -since 12h]] {
        set samples {}
        for {set run 0} {$run < min($runs, 3)} {incr run} {lappend samples [measure {} [list $ibsh --history big.db {*}$question] {0 1}]}
        puts [format "%-48s %5.2f s wall, %5.2f s CPU, %4.0f MB" [join $question] {*}[median $samples]]
    }
}
