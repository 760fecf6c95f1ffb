#!/usr/bin/env bash
# Runs a study on a real one-node SLURM, pre-empts it on the way, and compares it with a local run.
# It does the same, without pre-emption, for a tournament.
# Usage, as root on Debian: scripts/test_slurm.sh PATH/TO/nim-arena
set -euo pipefail
program=$(realpath "$1")

if [ -z "${ISOLATED:-}" ]; then
    if ! type slurmctld slurmd sbatch munged ip >/dev/null 2>&1; then
        apt-get update -qq
        DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
            slurmctld slurmd slurm-client munge iproute2 >/dev/null
    fi
    # The cluster gets a network with nothing but loopback, and its processes end with this script.
    ISOLATED=1 exec unshare --net --uts --pid --fork --kill-child --mount-proc bash "$0" "$program"
fi
ip link set lo up
# The resolver offers no IPv4 address, not even 127.0.0.1, unless some other one is configured.
ip address add 127.0.0.2/8 dev lo
hostname localhost

work=$(mktemp -d)
chmod 755 "$work"
cd "$work"
trap 'status=$?; [ $status = 0 ] || tail -n 20 ./*.log ./*/slurm/*.log; cd /; rm -rf "$work"' EXIT

fail() {
    echo "SLURM test failed: $*" >&2
    exit 1
}

wait_for() {
    for _ in $(seq 1200); do
        "$@" && return
        sleep 0.2
    done
    fail "gave up waiting for: $*"
}

export SLURM_CONF=$work/slurm.conf
mkdir state spool
cat >slurm.conf <<EOF
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$work/munge.socket,cred_expire=5
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=1,batch_sched_delay=0
SlurmdParameters=config_overrides
PreemptType=preempt/partition_prio
PreemptMode=REQUEUE
MaxArraySize=4
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=spare Nodes=localhost Default=YES PriorityTier=1
PartitionName=urgent Nodes=localhost PriorityTier=2 PreemptMode=OFF
EOF
mungekey --create --keyfile munge.key
munged --foreground --force --key-file "$work/munge.key" --socket "$work/munge.socket" \
    --pid-file "$work/munge.pid" --seed-file "$work/munge.seed" >munge.log 2>&1 &
wait_for test -S munge.socket
slurmctld -D >slurmctld.log 2>&1 &
slurmd -D -N localhost >slurmd.log 2>&1 &
node_is_idle() { grep -qx idle <(sinfo --noheader --format %T 2>/dev/null); }
wait_for node_is_idle

# The parts share no proofs, since quicker runs would all end before the urgent job arrives.
cat >study.toml <<EOF
seeds = 24
[base]
training = { episodes = 3000, starts = "random" }
ensemble.share_proofs = false
mcts.proofs = false
minimax.depth = 10
[variants]
hybrid = {}
shallow = { minimax.depth = 3 }
EOF
# The name checks the scripts' quoting, and that SLURM does not read it as a pattern.
cluster="it's a \$(study) 5%a %j"
"$program" slurm --config study.toml --out "$cluster" --runs-per-task 5 --max-tasks 4 --submit -- --time=10

has_results() { compgen -G "$cluster/runs/*.json" >/dev/null; }
wait_for has_results
sbatch --partition urgent --cpus-per-task 2 --output urgent.log --wrap true
queue_is_empty() { [ -z "$(squeue --noheader)" ]; }
wait_for queue_is_empty

grep -q '^stopped' "$cluster"/slurm/task-*.log || fail "no task was pre-empted"
[ "$(cat "$cluster"/slurm/task-*.log | grep -c 'to do, on 1 thread')" -gt 4 ] || fail "no task ran again on its one CPU"
grep -q 'report on 48 of 48 runs' "$cluster/slurm/report.log" || fail "the report job did not see every run"

"$program" study --config study.toml --out local >local.log 2>&1
without_timings() {
    sed 's/"[^"]*"/board/' "$1" | awk -F, '
        NR == 1 { for (i = 1; i <= NF; i++) timed[i] = $i ~ /^cpu/ }
        NR == 1 || !/cpu_seconds/ { for (i = 1; i <= NF; i++) if (timed[i]) $i = ""; print }'
}
for sheet in runs curves summary comparisons; do
    diff <(without_timings "$cluster/$sheet.csv") <(without_timings "local/$sheet.csv") || fail "$sheet.csv differs"
done

"$program" train --piles 2,3,4 --set training.episodes=40 --snapshots 2 --out 'a run' >train.log 2>&1
field=('q:a run/snapshots' random --anchor random --games 4)
"$program" slurm tournament "${field[@]}" --out queued --runs-per-task 5 --submit -- --time=10
"$program" tournament "${field[@]}" --out played >played.log 2>&1
wait_for queue_is_empty
cmp queued/summary.json played/summary.json || fail "the tournament differs from a local one"

small=("$program" slurm --config study.toml --seeds 2 --set training.episodes=10 --runs-per-task 1 --submit)
"${small[@]}" --out checked -- --test-only >checked.log 2>&1
if ! grep -q 'to start at' checked.log || ! queue_is_empty; then fail "--test-only did not only check the jobs"; fi

"${small[@]}" --out 'back\slash %a' --max-running 1 -- --quiet --hold >held.log
grep -Eq 'as job [0-9]+, .* as job [0-9]+' held.log || fail "--quiet hid the job ids"
grep -q 'ArrayTaskThrottle=1' <(scontrol show job) || fail "--max-running did not reach SLURM"
SBATCH_ARRAY_INX=0-3 "${small[@]}" --out chosen -- --array=1-2%1 --hold >chosen.log 2>&1
[ "$(squeue --noheader --array --name nim-arena-report | wc -l)" = 2 ] || fail "a report job became an array"
squeue --noheader --format %F | xargs -n 1 scontrol release
wait_for queue_is_empty
grep -q 'report on 4 of 4 runs' 'back\slash %a/slurm/report.log' || fail "a backslash in the path lost the jobs"
[ -s 'back\slash %a/slurm/task-all.log' ] || fail "a backslash in the path lost the tasks' log"
grep -q 'report on 2 of 4 runs' chosen/slurm/report.log || fail "--array did not choose the tasks"
echo "SLURM test passed: pre-empted, requeued, equal to a local run, and true to sbatch's options"
