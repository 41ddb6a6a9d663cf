"""Each way to build from source gives a binary that works away from the checkout."""

from scratch import PROJECT, Scratch


class FromSource(Scratch):
    def installs_hooks_that_block(self, source):
        self.hide_the_built_binary()
        self.sh(f"cargo install --locked --root {self.home}/installed {source}")
        self.env["PATH"] = f"{self.home}/installed/bin:{self.env['PATH']}"
        self.sh("harness-lint install && harness-lint prompt consumer")
        self.lose_an_entry()
        self.sh("git commit -am lose", code=1, says="log-entry-removed")

    def test_from_the_package(self):
        self.sh(f"cd {PROJECT} && cargo package --locked --no-verify --allow-dirty")
        self.sh(f"tar -xf $CARGO_TARGET_DIR/package/harness-lint-*.crate -C {self.home}")
        self.installs_hooks_that_block(f"--path {self.home}/harness-lint-*")

    def test_from_git(self):
        self.installs_hooks_that_block(f"--git file://{PROJECT} harness-lint")
