"""The language server in headless Neovim, set up as the manual says."""

import re

from scratch import PROJECT, Scratch


class Editor(Scratch):
    def test_neovim(self):
        setup = re.search(r"```lua\n(.*?)```", (PROJECT / "docs/editor.md").read_text(), re.DOTALL)[1]
        (self.home / "init.lua").write_text(setup)
        self.sh(
            f"nvim --headless -u {self.home}/init.lua -l {PROJECT}/tests/e2e/editor.lua", says="every step happened"
        )
        self.assertEqual(self.sh("git diff"), "")
