"""The replay tool, on a repository made here."""

from scratch import BINARY, PROJECT, Scratch


class Replay(Scratch):
    def test_it_clones_scores_and_lists_what_differs(self):
        log = self.root / "progress.md"
        log.write_text(log.read_text().replace("Newest first.", "The newest is on top."))
        harmless = self.commit()
        self.lose_an_entry()
        loss = self.commit()
        rows = ["repo\tcommit\tpath\tright", f"gallery\t{loss}\tprogress.md\tblock"]
        (self.home / "list.tsv").write_text("\n".join([*rows, f"gallery\t{harmless}\t\tpass\n"]))
        blind = self.home / "blind"
        blind.write_text("""#!/bin/sh\necho '{"findings": [], "files": []}'\n""")
        blind.chmod(0o755)
        replay = f"python3 {PROJECT}/benches/replay/run.py --list ../list.tsv --mirrors ../m --remote {self.home}/"
        printed = self.sh(f"{replay} {blind} {BINARY}", says="| Real losses | 0 of 1 (0.0%) | 1 of 1 (100.0%) |")
        self.assertIn(f"gallery {loss[:10]} progress.md [block]: pass -> block (log-entry-removed)", printed)
        self.assertNotIn(harmless[:10], printed)
        (self.home / "list.tsv").write_text("\n".join(rows))
        self.sh(f"{replay} --history {BINARY}", says="| Not labelled | 0 of 1")
        self.sh(f"{replay} -k nothing {BINARY}", code=1, says="has no commit")
