"""The commands of the GitHub, GitLab and Kubernetes recipes, run as those systems would."""

import json
import shutil
import unittest

from harness import ROOT, SYSTEM_PYTHON, Project, needs

RECIPES = ROOT / "examples" / "ci"
SUITE = """
import unittest

class T(unittest.TestCase):
    pass

for number in range(12):
    setattr(T, f"test_{number}", lambda self: None)
"""
PASS = "PASS cases=12 failures=0 errors=0 shards=4"


@needs("yaml")
class Recipes(Project):
    def setUp(self):
        super().setUp()
        self.write("tests/test_a.py", SUITE)

    def documents(self, text):
        convert = "import json, sys, yaml; print(json.dumps(list(yaml.safe_load_all(sys.stdin))))"
        return json.loads(self.command(SYSTEM_PYTHON, "-c", convert, stdin=text).stdout)

    def test_github_steps(self):
        (workflow,) = self.documents((RECIPES / "github.yml").read_text())
        jobs = workflow["jobs"]
        shard, merge = (
            next(step["run"] for step in jobs[name]["steps"] if "ostraka" in step.get("run", ""))
            for name in ("test", "verdict")
        )
        self.env["SHARDS"] = str(workflow["env"]["SHARDS"])
        self.write("timings.xml", "")
        for _ in ("without timings", "with them"):
            for index in jobs["test"]["strategy"]["matrix"]["shard"]:
                self.command("sh", "-ec", shard, env={"SHARD": str(index)})
            self.assertIn(PASS, self.command("sh", "-ec", merge).stdout)
        shutil.rmtree(self.dir / "reports")
        self.assertIn("FAIL", self.command("sh", "-ec", merge, status=1).stdout)

    def test_kubernetes_containers(self):
        template = (RECIPES / "kubernetes.yml").read_text().replace("/ostraka", f"{self.home}")
        for run, survivors, verdict in (("cold", 4, PASS), ("warm", 4, PASS), ("died", 3, "FAIL")):
            _, *jobs = self.documents(template.replace("${RUN}", run).replace("${SHARDS}", "4"))
            shard, merge = (job["spec"]["template"]["spec"]["containers"][0] for job in jobs)
            for index in range(survivors):
                env = {"JOB_COMPLETION_INDEX": str(index)}
                self.command(*shard["command"], *shard["args"], env=env)
            done = self.command(*merge["command"], *merge["args"], status=int(verdict == "FAIL"))
            self.assertIn(verdict, done.stdout)
        self.assertEqual(len(self.report(self.home / "warm/timings.xml").ids), 12)

    @unittest.skipUnless(shutil.which("gitlab-ci-local"), "needs gitlab-ci-local")
    def test_gitlab_pipeline(self):
        recipe = (RECIPES / "gitlab.yml").read_text()
        self.write(".gitlab-ci.yml", recipe.replace("pip install -r requirements.txt", "':'"))
        self.command("git", "init", "-q")
        self.command("git", "add", ".")
        pipeline = ["gitlab-ci-local", "--force-shell-executor", "--shell-isolation"]
        pipeline += ["--no-artifacts-to-source", "--variable", "GITLAB_CI=true"]
        for has_timings in (False, True):
            self.assertIn(PASS, self.command(*pipeline).stdout)
            timings = self.dir / ".gitlab-ci-local/artifacts/timings/timings.xml"
            self.assertEqual(timings.stat().st_size > 0, has_timings)

        dying = "- test $CI_NODE_INDEX != 2\n    - ostraka run"
        path = self.dir / ".gitlab-ci.yml"
        path.write_text(path.read_text().replace("- ostraka run", dying))
        self.assertRegex(self.command(*pipeline, status=1).stdout, r"FAIL cases=\d+ .* shards=3")
