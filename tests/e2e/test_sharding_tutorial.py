"""The commands in docs/sharding.md work as the page says."""

import hashlib
import re

from harness import ROOT, Project


class Tutorial(Project):
    def test_every_command_passes(self):
        page = (ROOT / "docs/sharding.md").read_text()
        self.copy("examples/basic", "examples/basic")
        script = "".join(re.findall(r"```sh\n(.*?)```", page, re.S))
        (verdict,) = re.findall(r"```text\n(.*?)```", page, re.S)
        done = self.command("sh", "-ec", script)
        self.assertGreaterEqual(done.stdout.count(verdict), 3)
        listed = (self.dir / "all.txt").read_bytes()
        merged = self.report("merged.xml")
        self.assertEqual(sorted(merged.ids), listed.decode().splitlines())
        digest = hashlib.sha256(listed).hexdigest()
        self.assertIn(("ostraka.list.sha256", digest), merged.properties)
        self.assert_valid("merged.xml")
