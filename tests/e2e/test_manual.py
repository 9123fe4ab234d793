"""The man page and the completions agree with --help, in the programs that read them."""

import re
import shutil
import unittest
from pathlib import Path

from harness import OSTRAKA, Project

MANUAL = Path(OSTRAKA).parent / "packaging" / "manual"

BASH = """
source "$0/ostraka"
read -ra COMP_WORDS <<<"${1//=/ = }"
[[ $1 != *' ' ]] || COMP_WORDS+=('')
COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
_ostraka
printf '%s\\n' "${COMPREPLY[@]}"
"""

# zsh completes only at a terminal, so this types into one, and logs what each compadd matched.
ZSH = """
zmodload zsh/zpty
export MANUAL=$0
zpty shell zsh -fi
zpty -w shell 'fpath=($MANUAL $fpath); autoload compinit; compinit -uD
compadd() { local -a found; builtin compadd -O found "$@"; print -l -- $found >>matches
    builtin compadd "$@" }
leave() { print ended$?; kill -HUP $$ }; comppostfuncs=(leave)'
zpty -w -n shell "$1"$'\\t'
zpty -r shell screen '*ended0*'
cat matches
"""


def needs_program(name):
    return unittest.skipUnless(shutil.which(name), f"needs {name}")


class Manual(Project):
    def commands(self):
        overview = self.ostraka("--help").stdout.partition("Commands:\n")[2].partition("\n\n")[0]
        names = [line.split()[0] for line in overview.splitlines()]
        self.assertIn("merge", names)
        return names

    def options(self, command):
        listing = self.ostraka(command, "--help").stdout.partition("Options:\n")[2]
        return set(re.findall(r"(?m)^  (?:-\w,|   ) (--[\w-]+)", listing))

    def check_shell(self, complete):
        self.assertLessEqual(set(self.commands()), complete("ostraka "))
        self.assertEqual(complete("ostraka mer"), {"merge"})
        for command in ("run", "merge", "shard"):
            self.assertEqual(complete(f"ostraka {command} --"), self.options(command))
        self.assertEqual(complete("ostraka run --order "), {"reverse", "shuffle", "fast-first"})
        self.assertEqual(complete("ostraka shard 0 2 --by=c"), {"class"})

    def lines(self, *command):
        done = self.command(*command, env={"TERM": "dumb"}, timeout=60)
        return set(filter(None, done.stdout.splitlines()))

    def test_bash(self):
        self.check_shell(lambda typed: self.lines("bash", "-c", BASH, MANUAL, typed))

    @needs_program("zsh")
    def test_zsh(self):
        def complete(typed):
            self.write("matches", "")
            return self.lines("zsh", "-fc", ZSH, MANUAL, typed)

        self.check_shell(complete)

    @needs_program("fish")
    def test_fish(self):
        def complete(typed):
            script = "source $argv[1]/ostraka.fish; complete -C $argv[2]"
            found = self.lines("fish", "--no-config", "-c", script, MANUAL, typed)
            return {line.split("\t")[0].rpartition("=")[2] for line in found}

        self.check_shell(complete)

    @needs_program("groff")
    def test_man_page_renders_every_command_and_option(self):
        render = ["groff", "-man", "-ww", "-Tascii", "-P-cbou", "-rLL=1000n"]
        done = self.command(*render, MANUAL / "ostraka.1")
        self.assertEqual(done.stderr, "")
        for command in self.commands():
            section = done.stdout.partition(f"\n   ostraka {command} ")[2]
            example = self.ostraka(command, "--help").stdout.partition("Example:\n")[2]
            self.assertIn(example.splitlines()[0].strip(), section)
            listed = re.search(r"Options: +(.*)", section)[1]
            self.assertEqual(set(listed.split()), self.options(command))
