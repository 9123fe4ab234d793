"""The Slurm recipe on a real one-node cluster, in network and process namespaces of its own."""

import os
import shutil
import socket
import subprocess
import unittest

from harness import ROOT, Project

CONFIGURATION = """
ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmUser=root
AuthType=auth/none
CredType=cred/none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
StateSaveLocation={state}
SlurmdSpoolDir={state}
SlurmctldPidFile={state}/slurmctld.pid
SlurmdPidFile={state}/slurmd.pid
SlurmctldLogFile={state}/slurmctld.log
SlurmdLogFile={state}/slurmd.log
NodeName={host} NodeAddr=127.0.0.1 CPUs=4
PartitionName=all Nodes=ALL Default=YES State=UP
"""

# Name lookups ignore IPv4 until the machine has an address other than 127.0.0.1.
BOOT = """
ip link set lo up
ip address add 127.0.0.2/8 dev lo
slurmctld
slurmd
echo started
read -r end
"""

SUITE = """
import os, pathlib, time, unittest

class Sums(unittest.TestCase):
    def check(self):
        if os.environ["SLURM_ARRAY_TASK_ID"] == os.environ.get("STALLED_TASK"):
            pathlib.Path("stalled").touch()
            time.sleep(100)

for number in range(12):
    setattr(Sums, f"test_{number}", Sums.check)
"""

SBIN = "/usr/sbin:/sbin"


def can_start_cluster():
    if os.geteuid() != 0 or not shutil.which("slurmctld", path=SBIN):
        return False
    return not subprocess.call(["unshare", "--net", "--pid", "--fork", "--mount-proc", "true"])


@unittest.skipUnless(can_start_cluster(), "needs root, namespaces, slurmctld and slurmd")
class Recipe(Project):
    def setUp(self):
        super().setUp()
        self.write("tests/test_sums.py", SUITE)
        configuration = self.home / "slurm.conf"
        host = socket.gethostname().partition(".")[0]
        configuration.write_text(CONFIGURATION.format(host=host, state=self.home))
        self.env.update(SLURM_CONF=str(configuration), PATH=f"{self.env['PATH']}:{SBIN}")

        # When this shell ends, the kernel ends the daemons and their jobs.
        isolate = ["unshare", "--net", "--pid", "--fork", "--mount-proc", "--kill-child"]
        cluster = self.start([*isolate, "sh", "-ec", BOOT], stderr=None)
        self.addCleanup(cluster.communicate, "\n")
        self.assertEqual(cluster.stdout.readline(), "started\n")
        self.inside = ["nsenter", f"--net=/proc/{cluster.pid}/ns/net"]
        self.recipe = [*self.inside, ROOT / "examples/ci/slurm.sh", 3, "tests"]

    def test_array_passes_and_leaves_timings_for_the_next(self):
        for _ in range(2):
            done = self.command(*self.recipe)
            self.assertIn("PASS cases=12 failures=0 errors=0 shards=3", done.stdout)
        read = [path.stat().st_size > 0 for path in self.dir.glob("ostraka-runs/*/timings.xml")]
        self.assertCountEqual(read, [False, True])

    def test_cancelled_task_fails_the_verdict(self):
        recipe = self.start(self.recipe, env={"STALLED_TASK": "1"})
        array = recipe.stderr.readline().partition(";")[0].split()[-1]
        self.wait_for((self.dir / "stalled").exists)
        self.command(*self.inside, "scancel", f"{array}_1")
        out, _ = recipe.communicate(timeout=120)
        self.assertRegex(out, r"(?m)^FAIL cases=")
        self.assertEqual(recipe.returncode, 1)
        self.assertEqual((self.dir / "ostraka-runs/timings.xml").read_text(), "")
