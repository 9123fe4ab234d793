"""ostraka.Servers, with real processes."""

import re
import sys
import textwrap

from harness import Project, is_alive
from test_package import INSTALLED

# Answers each connection with its pid. It leaves a grandchild in a session of its own.
SERVER = """
    import os, signal, socket, sys, time
    def note():
        with open("pids", "a") as pids: print(os.getpid(), file=pids)
    note()
    if not (child := os.fork()):
        os.setsid()
        if os.fork(): os._exit(0)
        note()
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        time.sleep(120)
        os._exit(0)
    os.waitpid(child, 0)
    time.sleep(0.05)
    listener = socket.create_server(("127.0.0.1", int(sys.argv[1])))
    print("listening", flush=True)
    while True:
        with listener.accept()[0] as client:
            if (request := client.recv(9)) == b"die":
                print("last words", file=sys.stderr, flush=True)
                os._exit(3)
            if request: client.sendall(b"%d" % os.getpid())
"""
PRELUDE = """\
import os, signal, socket, sys, time, unittest, ostraka
from pathlib import Path
from ostraka import Server, Servers
def server(name="a", **options):
    return Server(name, [sys.executable, "-S", "server.py", "{port}"], **options)
def ask(server, request=b"pid"):
    with socket.create_connection(("127.0.0.1", server.port)) as client:
        client.sendall(request)
        return int(client.recv(20) or 0)
"""


class WithServers(Project):
    def given(self, methods, base="TestCase"):
        self.write("server.py", SERVER)
        body = textwrap.indent(textwrap.dedent(methods), "    ")
        self.write("test_s.py", f"{PRELUDE}class T(unittest.{base}):{body}")

    def plain(self, status=0, **env):
        env |= INSTALLED | {"OSTRAKA_OUTPUT_DIR": "out"}
        done = self.command(
            sys.executable, "-Xdev", "-m", "unittest", env=env, status=status, timeout=60
        )
        self.assertNotIn("ResourceWarning", done.stderr)
        return done.stderr

    def survivors(self):
        pids = (self.dir / "pids").read_text().split()
        self.assertTrue(pids)
        return list(filter(is_alive, pids))

    def log(self, name):
        return (self.dir / "out/test_s.T/test_it" / name).read_text()


class Lifetime(WithServers):
    def test_ports_readiness_and_logs(self):
        self.given("""
            def test_it(self):
                report = Server("c", ["sh", "-c", "echo {port:a} $X; exec sleep 120"],
                                env={"X": "{port:extra}"}, ready="\\n")
                with Servers(server(), server("b", ready="listening"), report) as group:
                    a, b = group["a"], group["b"]
                    self.assertEqual((ask(a), ask(b)), (a.pid, b.pid))
                    self.assertEqual(report.out.read_text(), f"{a.port} {group.port('extra')}\\n")
                    self.assertEqual(len({a.port, b.port, group.port("extra")}), 3)
                self.assertEqual(signal.getsignal(signal.SIGURG), signal.SIG_DFL)
        """)
        self.plain()
        self.assertEqual((self.log("a.out"), self.log("b.err")), ("listening\n", ""))
        self.assertEqual(self.survivors(), [])

    def test_faults_that_the_test_asks_for(self):
        self.given("""
            def test_it(self):
                def state(): return Path(f"/proc/{a.pid}/stat").read_text()
                with Servers(a := server(ready=ask)):
                    for end in (a.kill, a.stop):
                        before = ask(a)
                        end()
                        self.assertRaises(ConnectionError, ask, a)
                        a.start()
                        self.assertNotEqual(ask(a), before)
                    a.pause()
                    while ") T " not in state(): time.sleep(0.01)
                    a.resume()
                    self.assertEqual(ask(a), a.pid)
                    a.pause()
        """)
        self.plain()
        self.assertIn("a: ended with signal 15, as asked", self.log("servers.log").splitlines()[-1])
        self.assertEqual(self.survivors(), [])

    def test_failures_to_start_say_why_and_stop_the_others(self):
        self.given("""
            def enter(self, *command, **options):
                with Servers(server(), Server("b", command, **options)): pass
            def test_missing(self): self.enter("no-such-program")
            def test_exits(self): self.enter("sh", "-c", "echo bad flag >&2; exit 4", "{port}")
            def test_never_ready(self): self.enter("sleep", "120", ready="never", timeout=0.1)
        """)
        errors = self.plain(status=1)
        self.assertIn("(failures=3)", errors)
        self.assertRegex(errors, "b did not start: .*no-such-program")
        self.assertRegex(errors, r"b died unasked, with status 4\n.*b\.err ends:\nbad flag")
        self.assertIn("b was not ready in 0.1 s", errors)
        self.assertEqual(self.survivors(), [])

    def test_no_survivor_when_the_test_is_killed(self):
        self.given("""
            def test_it(self):
                with Servers(server(), b := server("b")):
                    b.pause()
                    os.kill(os.getpid(), signal.SIGKILL)
        """)
        self.plain(status=-9)
        self.wait_for(lambda: not self.survivors())
        self.ostraka("run", status=1)
        self.wait_for(lambda: not self.survivors())

    def test_no_survivor_when_the_test_runs_out_of_time(self):
        self.given("""
            def test_it(self):
                with Servers(server()): time.sleep(120)
        """)
        self.assertEqual(self.run_report("--timeout=1.5", status=1).outcomes, "e")
        self.wait_for(lambda: not self.survivors())

    def test_a_fork_of_the_test_leaves_the_servers_running(self):
        self.given("""
            def test_it(self):
                try:
                    with Servers(a := server()):
                        if not (child := os.fork()): raise SystemExit
                        os.waitpid(child, 0)
                        self.assertEqual(ask(a), a.pid)
                except SystemExit:
                    os._exit(0)
        """)
        self.plain()

    def test_a_parameter_pauses_before_teardown(self):
        self.given("""
            def test_it(self):
                with Servers(server()): pass
        """)
        process = self.start(["ostraka", "run", "--output-dir=out", "--test-param=servers_pause=1"])
        flag = self.dir / "out/test_s.T/test_it/paused"
        self.wait_for(flag.exists)
        self.wait_for(lambda: f"remove {flag}" in (self.dir / "out/run.log").read_text())
        self.assertTrue(any(f"remove {flag}" in line for line in process.stderr))
        alive = self.survivors()
        flag.unlink()
        self.assertEqual((process.wait(), len(alive), self.survivors()), (0, 2, []))


class Deaths(WithServers):
    def test_a_death_fails_the_test_whatever_it_is_doing(self):
        self.given("""
            def test_asleep(self):
                with Servers(a := server()):
                    ask(a, b"die")
                    time.sleep(120)
            def test_leaving(self):
                with Servers(a := server()): os.kill(a.pid, signal.SIGKILL)
            def test_swallowing(self):
                with Servers(a := server()):
                    try:
                        ask(a, b"die")
                        time.sleep(120)
                    except AssertionError: pass
            def test_unrelated(self): time.sleep(0.1)
        """)
        self.assertIn("(failures=3)", self.plain(status=1))
        report = self.run_report("--timeout=60", status=1)
        self.assertEqual(report.outcomes, "fffp")
        self.assertRegex(report.text("asleep"), "a died unasked, with status 3(.|\n)*last words")
        self.assertIn("with signal 9", report.text("leaving"))
        self.assertEqual(self.survivors(), [])

    def test_a_death_fails_an_async_test(self):
        self.given(
            """
            async def test_it(self):
                with Servers(a := server()):
                    ask(a, b"die")
                    await __import__("asyncio").sleep(120)
            """,
            base="IsolatedAsyncioTestCase",
        )
        self.assertRegex(self.plain(status=1), "FAIL: test_it(.|\n)*a died unasked")
        self.assertEqual(self.survivors(), [])

    def test_a_group_may_serve_a_whole_class(self):
        self.given("""
            @classmethod
            def setUpClass(cls):
                cls.group = Servers(server()).__enter__()
                cls.addClassCleanup(cls.group.__exit__, None, None, None)
            def test_1(self): self.assertTrue(ask(self.group["a"]))
            def test_2(self):
                ask(self.group["a"], b"die")
                time.sleep(120)
        """)
        self.assertRegex(self.plain(status=1), "FAIL: test_2(.|\n)*a died unasked")
        self.assertIn("time.sleep(120)", self.run_report("--timeout=60", status=1).text("test_2"))
        self.assertEqual(
            self.report("report.xml").case("test_2").find("error").get("type"), "AssertionError"
        )


class Problems(WithServers):
    def problems(self):
        return re.findall(r"(\w+): problem: (\w+) for (\S+)", self.log("servers.log"))

    def test_even_the_shortest_test_meets_one_for_each_server(self):
        self.given("""
            def test_it(self):
                group = server(), server("b"), server("c", spared=True)
                with Servers(*group, problems=True, interval=0.1): pass
        """)
        self.plain()
        self.assertEqual({name for name, _, _ in self.problems()}, {"a", "b"})
        self.assertEqual(self.survivors(), [])

    def test_the_logged_seed_repeats_them(self):
        self.given("""
            def test_it(self):
                with Servers(server(), server("b"), problems=True, interval=0.02) as group:
                    while len(group.problems) < 4: group.wait_for_problem()
        """)
        (seed,) = re.findall(r"servers_seed=(\d+)", self.plain())
        first = self.problems()[:4]
        self.plain(OSTRAKA_PARAM_servers_seed=seed)
        self.assertEqual(self.problems()[:4], first)

    def test_a_server_that_cannot_restart_fails_the_test(self):
        self.given("""
            def test_it(self):
                once = Server("a", ["sh", "-c", "mkdir lock && echo up && sleep 120"], ready="up")
                with Servers(once, problems=True, interval=0.02, seed=1): time.sleep(120)
        """)
        self.assertIn("a died unasked, with status 1", self.plain(status=1))


class Example(Project):
    def test_the_service_survives(self):
        self.copy("examples/service")
        for command in (["run", "-j", "2"], ["gate", "2"]):
            with self.subTest(command):
                self.ostraka(*command, "--output-dir=out", "--keep-temps")
                (log,) = self.dir.glob("out/*/*problems/servers.log")
                self.assertGreaterEqual(log.read_text().count(": problem: "), 3)

    def test_a_service_that_forgets_does_not(self):
        self.copy("examples/service")
        source = (self.dir / "tally.py").read_text()
        self.write("tally.py", source.replace("connect(path,", "connect(':memory:',"))
        three_kills = "--test-param=servers_seed=70"
        report = self.run_report("--tag=failover", three_kills, status=1)
        self.assertEqual(report.outcomes, "f")

    def test_servers_work_in_trials(self):
        self.copy("examples/service")
        self.write(
            "test_order.py",
            """
            import unittest, ostraka, test_tally
            seen = []
            class T(unittest.TestCase):
                def test_a(self): seen.append("word")
                def test_b(self):
                    with ostraka.Servers(server := test_tally.tally()):
                        test_tally.ask(server, "PUT", "/lines/1", " ".join(seen))
                        self.assertEqual(test_tally.ask(server, "GET", "/counts"), {})
            """,
        )
        done = self.ostraka("blame", "test_order.T.test_b", "test_order.py", status=1)
        self.assertEqual(done.stdout.split(), ["test_order.T.test_a", "test_order.T.test_b"])
