"""The commands in the manual work as written."""

import re

from harness import ROOT, Project


class Docs(Project):
    def blocks(self, page, language):
        return re.findall(rf"(?ms)^```{language}\n(.*?)^```", (ROOT / page).read_text())

    def follow(self, page):
        self.copy("examples", "examples")
        return self.command("bash", "-eo", "pipefail", "-c", "".join(self.blocks(page, "sh")))

    def test_running(self):
        self.assertIn(
            self.blocks("docs/running.md", "text")[0], self.follow("docs/running.md").stdout
        )

    def test_order_dependence(self):
        shown = self.follow("docs/order-dependence.md").stdout
        self.assertEqual(re.findall("(?m)^(?:found|failed)$", shown), ["found", "failed", "found"])

    def test_the_readme_shows_a_real_finding(self):
        self.copy("examples", "examples")
        command, _, finding = self.blocks("README.md", "console")[0].partition("\n")
        self.assertEqual(self.command("sh", "-c", command.lstrip("$ "), status=1).stdout, finding)
